// pandas writes the class 1 as `1.0`, numpy as `1.000000000000000000e+00`, and Excel writes `true` as `TRUE`.
import { unescape } from "node:querystring";

/** Not `007`, which is an id. Nor `12e3`, which may be a hash: programs write a point or the exponent's sign. */
const NUMBER = /^([+-]?)(?=\.?\d)(0|[1-9]\d*)?(?:\.(\d*))?(?:(?<=\.\d*|(?=e[+-]))e([+-]?\d{1,3}))?$/i;
/** Version 3.10 is not 3.1, nor rule 21.20 the rule 21.2. */
const VERSION = /^[1-9]\d*\.[1-9]0$/;
const TRUTH_VALUE = /^(?:true|false)$/i;
const LONGEST_NUMBER = 64;

/** Works on the digits, since a float would round two long integers to one. Undefined for any other text. */
function plainValue(text: string): string | undefined {
  if (TRUTH_VALUE.test(text)) return text.toLowerCase();
  const match = text.length <= LONGEST_NUMBER && !VERSION.test(text) && NUMBER.exec(text);
  if (!match) return undefined;
  const [, sign, whole = "", fraction = "", exponent = "0"] = match;
  const point = whole.length + Number(exponent);
  const digits = "0".repeat(Math.max(0, -point)) + (whole + fraction).padEnd(Math.max(0, point), "0");
  const before = digits.slice(0, Math.max(0, point)).replace(/^0+/, "") || "0";
  const after = digits.slice(Math.max(0, point)).replace(/0+$/, "");
  const magnitude = after ? `${before}.${after}` : before;
  return sign === "-" && magnitude !== "0" ? `-${magnitude}` : magnitude;
}

/** The same for all spellings of one number or truth value, and undefined for other text. True is 1, and false 0. */
export function valueOfClass(text: string): string | undefined {
  const plain = plainValue(text);
  return plain === "true" ? "1" : plain === "false" ? "0" : plain;
}

/** Whether answers are classes by their look: each is a number, a truth value or empty. */
export function areAllValues(answers: readonly string[]): boolean {
  return answers.every((answer) => answer.trim() === "" || valueOfClass(answer.trim()) !== undefined);
}

/**
 * Returns a function that gives each class one spelling: the first in `known`, or else the plain form of the first that
 * it was given. A label may be escaped, as a dataset's are.
 */
export function classSpeller(known: readonly string[] = []): (label: string) => string {
  const unescaped = (label: string): string => (/^%2[BD]/.test(label) ? unescape(label) : label);
  const spellings = new Map(known.map((label) => [valueOfClass(unescaped(label)), label] as const).reverse());
  return (label) => {
    const value = valueOfClass(unescaped(label));
    if (value === undefined) return label;
    if (!spellings.has(value)) spellings.set(value, plainValue(unescaped(label)) as string);
    return spellings.get(value) as string;
  };
}
