// A program may put a step's definition where its name belongs. That cannot work, since a function cannot be sent to a
// worker thread, so the message shows the plugin file that the workers can load.
import { isMapping, itemsOf, keyIn, type Checker } from "../../config/checker.js";

const PARSER_ADVICE =
  'give a parser by its name, as in parser: "tree_sitter", since each worker thread opens its own. Yours can be a grammar, as in parser: { name: "antlr", grammar: ["My.g4"] }, or a program, as in parser: { name: "foreign", command: ["./my-parser"] }. See docs/guides/own-parsers.md.';

/** The step that a bare function under each key stands for. */
const FROM_FUNCTION = {
  filters: (keep: unknown) => ({ kind: "filter", name: "my filter", keep }),
  plugins: (keep: unknown) => ({ kind: "filter", name: "my filter", keep }),
  label: (label: unknown) => ({ kind: "label", name: "my label", unit: "function", label }),
  storage: (line: unknown) => ({ kind: "storage", name: "my storage", file: "samples.txt", line }),
};

/** Throws at once, since each member of a definition would also be reported as an unknown key. */
export function refuseInlineSteps(written: unknown, checker: Checker): void {
  if (!isMapping(written)) return;
  for (const key of ["filters", "label", "storage", "plugins", "parser"] as const) {
    const spelling = keyIn(written, key) ?? key;
    for (const [item, path] of itemsOf(written[spelling], [spelling]).filter(([item]) => holdsCode(item))) {
      if (key === "parser") checker.report(path, PARSER_ADVICE);
      else checker.report(path, pluginAdvice(isMapping(item) ? item : FROM_FUNCTION[key](item)));
      checker.throwIfWrong();
    }
  }
}

function holdsCode(value: unknown): boolean {
  const members = isMapping(value) ? [value.parse, ...Object.values(value)] : [value];
  return members.some((member) => typeof member === "function");
}

function pluginAdvice(step: Record<string, unknown>): string {
  const kind = step.kind ?? ("keep" in step ? "filter" : "label" in step ? "label" : "storage");
  // `defineLineStorage` has added these, and loading the plugin adds them again.
  const added = "line" in step ? ["encoder", "writer", "resumes"] : [];
  const members = Object.entries({ kind, ...step }).filter(([key]) => !added.includes(key));
  const name = JSON.stringify(step.name);
  const use = kind === "filter" ? `filters: [${name}]` : `${kind as string}: ${name}`;
  return `a step runs in worker threads, which can load it only from a file. Save this as plugin.mjs, with whatever its functions use:

export default {
${members.map(([key, value]) => `  ${memberSource(key, value)},`).join("\n")}
};

Then name the file and the step: { plugins: ["plugin.mjs"], ${use} }`;
}

function memberSource(key: string, value: unknown): string {
  const source = typeof value === "function" ? String(value) : JSON.stringify(value);
  // The source of a method starts with its name.
  return new RegExp(`^(?:async\\s*)?\\*?\\s*${key}\\s*\\(`).test(source) ? source : `${key}: ${source}`;
}
