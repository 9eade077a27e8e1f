// The reasons to decline a renaming that hold in every language.
import { groupBy, oncePer } from "../core/memo.js";
import type { Code } from "./code.js";
import { IN_STRING, PREFIX, SUFFIX, UNPARSED } from "./name-index.js";

export const USED_ELSEWHERE = "another file may use it";
export const IN_A_STRING = "a string has its name, as for reflection";
export const READS_BY_NAME = "its scope reads variables by name";
export const ANNOTATED = "its annotation may read its name";
export const MAY_OVERRIDE = "it may override a method";
export const MISREAD = "it may be what is parsed as a type of its name";
export const OVERRIDES = "it overrides a method";
export const CALLED_BY_RUNTIME = "the runtime calls it by its name";
export const IS_CALLED_BY_NAME = "it is called by its name";
export const ANOTHER_CLASS = "another class calls a method of its name";
export const UNKNOWN_MEMBER = "an object of unknown type has a member of its name";

/** No real name has a longer fixed part. The limit keeps the time linear in a name's length. */
const LONGEST_AFFIX = 64;

export function reflectionHazard(code: Code, name: string): string | undefined {
  if (code.anywhere(IN_STRING, name)) return IN_A_STRING;
  for (let length = 1; length < name.length && length <= LONGEST_AFFIX; length++) {
    if (code.anywhere(PREFIX, name.slice(0, length)) || code.anywhere(SUFFIX, name.slice(-length)))
      return "a computed name may be its name";
  }
  return undefined;
}

export function unparsedHazard(code: Code, name: string): string | undefined {
  return code.elsewhere(UNPARSED, name) ? "a file that does not parse has its name" : undefined;
}

const declarationsOf = oncePer(({ variables: { all, declares } }: Code) => {
  // An old-style definition in C declares each parameter twice.
  const declared = all.flatMap((own) =>
    own.kind === "local" ? own.mentions.filter((leaf) => declares[leaf]).map(() => own) : own,
  );
  return groupBy(declared, ({ scope, name }) => `${scope} ${name}`);
});

/** As under `#if` and `#else`. */
export function isDeclaredTwice(code: Code, scope: number, name: string): boolean {
  return (declarationsOf(code).get(`${scope} ${name}`)?.length ?? 0) > 1;
}
