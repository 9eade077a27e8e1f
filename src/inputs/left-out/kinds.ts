// Files that are not a project's own hand-written code. Each test errs towards keeping, since a dataset survives a few
// such files better than the loss of real ones.
import { SkipError } from "../../core/errors.js";
import type { MachineSigns } from "../../languages/language.js";
import { languages } from "../../languages/registry.js";
import type { Parsable } from "../source.js";
import { whyGenerated } from "./generated.js";
import { whyVendored } from "./vendored.js";

/** A file that is of several kinds is counted under the first. */
export const leftOutKinds = ["vendored", "minified", "generated", "tests"] as const;
export type LeftOutKind = (typeof leftOutKinds)[number];

/** Each says why a file is of its kind, if it is. */
const REASONS: Record<LeftOutKind, (source: Parsable, text: string) => string | undefined> = {
  vendored: ({ found }, text) => whyVendored(found?.vendorFolder, text),
  minified: (source, text) => signsOf(source).whyMinified?.(source.file, text),
  generated: (source, text) => whyGenerated(text, signsOf(source)),
  tests: ({ found }) => (found?.isTest ? "its name or folder is a test's" : undefined),
};

function signsOf({ language }: Parsable): MachineSigns {
  return languages.find(({ name }) => name === language)?.machineSigns ?? {};
}

const TEST_FOLDER = /(?:^|\/)(?:[Tt]ests?|__tests__|testdata|[^/]+\.(?:Unit)?Tests?)\//;
const TEST_FILE =
  /(?:^|\/)(?:test_[^/]*|conftest|tests?|[^/]*(?:[_.-](?:tests?|unittest)|[_.]spec|[a-z\d]Tests?))\.\w+$/;

/** `path` is below the input and its holdout. */
export function isTestPath(path: string): boolean {
  return TEST_FOLDER.test(path) || TEST_FILE.test(path);
}

export function isLeftOut(reason: string): boolean {
  return Object.hasOwn(REASONS, reason);
}

/** Throws a SkipError, whose reason is the kind. A row, or a file that the user named, is never left out. */
export function checkLeftOut(source: Parsable, text: string, kinds: readonly LeftOutKind[]): void {
  if (!source.found) return;
  for (const kind of leftOutKinds) {
    const why = kinds.includes(kind) && REASONS[kind](source, text);
    if (why) throw new SkipError(kind, `${why} (leaveOut)`);
  }
}
