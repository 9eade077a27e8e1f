import { z } from "zod";
import { UsageError } from "../core/errors.js";
import { findName, findNamed } from "../core/names.js";
import type { OptionShape, OptionsOf, Step, StepConfig } from "../core/step.js";
import { suggest } from "../core/suggest.js";
import { conform } from "./values.js";

/** Keys as the user spelled them, and positions in lists. */
export type KeyPath = readonly (string | number)[];

/** Says where a key was written, such as `config.yaml:4:3`. */
export type Locate = (path: KeyPath) => string | undefined;

export interface SectionRules {
  readonly aliases?: Readonly<Record<string, string>>;
  /** Defaults that replace the shape's own. */
  readonly defaults?: Readonly<Record<string, unknown>>;
  /** What to say of a key that the shape lacks, where it is no misspelling. */
  readonly explainKey?: (key: string) => string | undefined;
}

export interface StepRules extends Pick<SectionRules, "defaults" | "explainKey"> {
  readonly kind: string;
  /** The step to use if the user gives only options. */
  readonly defaultName?: string;
  /** Keys that every step of the kind has. */
  readonly shared?: OptionShape;
}

export function isMapping(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** How a mapping spells a key, if it has it. */
export function keyIn(mapping: unknown, key: string): string | undefined {
  return isMapping(mapping) ? findName(key, Object.keys(mapping)) : undefined;
}

/** A mapping's value for a key, however it spells the key. */
export function valueIn(mapping: unknown, key: string): unknown {
  return isMapping(mapping) ? mapping[keyIn(mapping, key) ?? key] : undefined;
}

/** Each item of a list with its path. A lone item counts as a list of one. */
export function itemsOf(value: unknown, path: KeyPath): [unknown, KeyPath][] {
  return Array.isArray(value) ? value.map((item, at) => [item, [...path, at]]) : [[value, path]];
}

/** Checks the parts of a config, and collects every problem, so that the user sees them all at once. */
export class Checker {
  constructor(
    private readonly locate: Locate,
    private readonly problems: string[] = [],
    private readonly asWritten: (path: KeyPath) => KeyPath = (path) => path,
  ) {}

  /** For a config that was assembled from parts of the user's. `asWritten` maps a path in it to the path that the user wrote. */
  forPart(asWritten: (path: KeyPath) => KeyPath): Checker {
    return new Checker(this.locate, this.problems, asWritten);
  }

  report(checkedPath: KeyPath, problem: string): void {
    const path = this.asWritten(checkedPath);
    const key = path.map((step, at) => (typeof step === "number" ? `[${step}]` : at > 0 ? `.${step}` : step)).join("");
    this.problems.push([this.locate(path), key, problem].filter(Boolean).join(": "));
  }

  throwIfWrong(): void {
    if (this.problems.length > 0) throw new UsageError([...new Set(this.problems)].join("\n"));
  }

  /** The values of a mapping, under the shape's own keys. They are valid only if `throwIfWrong` then passes. */
  section<Shape extends OptionShape>(
    shape: Shape,
    value: unknown,
    path: KeyPath,
    rules: SectionRules = {},
  ): OptionsOf<Shape> {
    const problemsBefore = this.problems.length;
    if (value != null && !isMapping(value)) this.report(path, `expected keys with values, not ${show(value)}.`);
    const given = isMapping(value) ? value : {};
    const spellings = this.matchKeys(Object.keys(given), shape, path, rules);
    const hasStrayKey = this.problems.length > problemsBefore;
    const pathOf = (key: string): KeyPath => [...path, spellings.get(key) ?? key];

    const values: Record<string, unknown> = {};
    for (const [key, schema] of Object.entries(shape)) {
      const spelling = spellings.get(key);
      const written = spelling === undefined ? undefined : given[spelling];
      // A key with nothing after it means its default, unless null is one of its values.
      const isAbsent = written === undefined || (written === null && !schema.safeParse(null).success);
      if (isAbsent && schema instanceof z.ZodUnknown) continue;
      const input = isAbsent ? rules.defaults?.[key] : conform(written, schema);
      const result = schema.safeParse(input, { reportInput: true });
      if (result.success) values[key] = result.data;
      else if (!isAbsent) this.reportIssue(pathOf(key), result.error, written);
      // A misspelled key has been reported already.
      else if (!hasStrayKey) this.report(path, `"${key}" is required.`);
    }
    for (const [key, least] of Object.entries(values)) {
      const mostKey = key.replace(/^min/, "max");
      const most = values[mostKey];
      if (typeof least === "number" && typeof most === "number" && least > most) {
        this.report(pathOf(key), `${least} is above ${mostKey}, ${most}, so nothing can pass.`);
      }
    }
    return values as OptionsOf<Shape>;
  }

  /** A step's definition and checked options, from its name alone or from a mapping. */
  step<Definition extends Step>(
    steps: readonly Definition[],
    value: unknown,
    path: KeyPath,
    rules: StepRules,
  ): { step: Definition; config: StepConfig } | undefined {
    const given = isMapping(value) ? value : { name: value };
    const nameKey = keyIn(given, "name") ?? "name";
    const name = given[nameKey] ?? rules.defaultName;
    const names = [...new Set(steps.map((step) => step.name))];
    if (typeof name !== "string") {
      this.report(path, `expected the name of a ${rules.kind}. The choices are: ${names.join(", ")}.`);
      return undefined;
    }
    const step = findNamed(name, steps);
    if (!step) {
      const namePath = isMapping(value) ? [...path, nameKey] : path;
      this.report(namePath, `there is no ${rules.kind} "${name}". ${suggest(name, names)}`);
      return undefined;
    }
    const problemsBefore = this.problems.length;
    const shape = { name: z.unknown(), ...rules.shared, ...step.options?.(z) };
    if (!Object.values(shape).every((schema) => schema instanceof z.ZodType)) {
      this.report(
        path,
        `the options of "${step.name}" must be a plain object of schemas: (z) => ({ size: z.number() }).`,
      );
      return undefined;
    }
    const options = this.section(shape, { ...given, [nameKey]: step.name }, path, { ...rules, aliases: step.aliases });
    const problem = this.problems.length === problemsBefore ? step.check?.(options) : undefined;
    if (problem) this.report(path, problem);
    return { step, config: options as StepConfig };
  }

  /** For each key of the shape that was given, how it was spelled. */
  private matchKeys(given: string[], shape: OptionShape, path: KeyPath, rules: SectionRules): Map<string, string> {
    const choices = Object.keys({ ...shape, ...rules.aliases });
    const spellings = new Map<string, string>();
    for (const spelling of given) {
      const choice = findName(spelling, choices);
      const key = choice && (rules.aliases?.[choice] ?? choice);
      if (!key)
        this.report([...path, spelling], rules.explainKey?.(spelling) ?? `unknown key. ${suggest(spelling, choices)}`);
      else if (spellings.has(key))
        this.report([...path, spelling], `it means the same as "${spellings.get(key)}". Keep one.`);
      else spellings.set(key, spelling);
    }
    return spellings;
  }

  private reportIssue(path: KeyPath, { issues }: z.ZodError, written: unknown): void {
    const issue = issues.find(({ code }) => code === "unrecognized_keys") ?? issues[0];
    const within = typeof written === "object" ? (issue.path as KeyPath) : [];
    if (issue.code === "unrecognized_keys") return this.report([...path, ...within, issue.keys[0]], issue.message);
    const expected = issue.message.replace(/^Invalid input: (expected .*?)(, received .*)?$/, "$1");
    const problem =
      issue.code === "invalid_value"
        ? `${show(issue.input)} is not a choice. ${suggest(String(issue.input), issue.values.map(String))}`
        : `${expected.replace("expected boolean", "expected true or false")}${expected.startsWith("expected") ? `, not ${show(issue.input)}` : ""}.`;
    this.report([...path, ...within], problem);
  }
}

function show(value: unknown): string {
  const text = typeof value === "number" ? String(value) : (JSON.stringify(value) ?? "nothing");
  return text.length > 60 ? `${text.slice(0, 57)}...` : text;
}
