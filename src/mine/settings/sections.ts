// The sections of a mining config that are not steps. Each has short forms, such as `split: 80/10/10`.
import { expandHome, isOff, isOn } from "../../config/values.js";
import { isMapping, itemsOf, type Checker, type KeyPath } from "../../config/checker.js";
import { deduplicateShape, splitShape, tableShape } from "./schema.js";
import type { Input } from "../../inputs/input.js";
import type { Deduplication, Split } from "./types.js";

export function checkInputs(value: unknown, path: KeyPath, checker: Checker): Input[] | undefined {
  if (value === undefined) return undefined;
  const items = itemsOf(value, path);
  if (items.length === 0) checker.report(path, "expected a folder or file, not [].");
  return items.map(([item, itemPath]) => {
    if (isMapping(item)) {
      const table = checker.section(tableShape, item, itemPath);
      return { ...table, path: expandHome(table.path ?? "") };
    }
    const isPath = (typeof item === "string" && item !== "") || typeof item === "number";
    if (!isPath) checker.report(itemPath, `expected a path, not ${JSON.stringify(item)}.`);
    return isPath ? expandHome(String(item)) : "";
  });
}

export function checkDeduplication(value: unknown, path: KeyPath, checker: Checker): Deduplication | null {
  if (isOff(value)) return null;
  const written = isMapping(value) ? value : { name: isOn(value) ? "exact" : value };
  return checker.section(deduplicateShape, written, path);
}

const HOLDOUTS = ["train", "val", "test"] as const;
const USUAL_SHARES = { train: 8, val: 1, test: 1 };
const ROUNDING = 0.011;

// `--set split.val=...` turns `split: file` into a mapping with a `name`.
const splitAliases = { valid: "val", validation: "val", name: "by" };

/** `true`, `file`, `80/10/10`, `[0.8, 0.1, 0.1]` or a mapping. */
export function checkSplit(value: unknown, path: KeyPath, checker: Checker): Split | null {
  if (isOff(value)) return null;
  const listed = typeof value === "string" && /^[\d.]/.test(value) ? value.split(/[/,:\s%]+/).filter(Boolean) : value;
  if (typeof listed === "number" || (Array.isArray(listed) && listed.length !== HOLDOUTS.length)) {
    checker.report(path, "expected three shares, for train, val and test, such as 80/10/10.");
    return null;
  }
  const written = Array.isArray(listed)
    ? Object.fromEntries(HOLDOUTS.map((holdout, at): [string, unknown] => [holdout, listed[at]]))
    : isMapping(listed)
      ? listed
      : { by: isOn(listed) ? "auto" : listed };
  const { by, ...given } = checker.section(splitShape, written, path, { aliases: splitAliases });

  // Shares that are not given divide the rest in the usual proportion, 8:1:1.
  const sum = (shares: readonly number[]): number => shares.reduce((total, share) => total + share, 0);
  const whole = HOLDOUTS.some((holdout) => (given[holdout] ?? 0) > 1) ? 100 : 1;
  const taken = sum(HOLDOUTS.map((holdout) => given[holdout] ?? 0));
  const left = 1 - taken / whole;
  const open = sum(HOLDOUTS.map((holdout) => (given[holdout] === undefined ? USUAL_SHARES[holdout] : 0)));
  const shareOf = (holdout: (typeof HOLDOUTS)[number]): number => {
    const share =
      given[holdout] === undefined ? (Math.max(left, 0) * USUAL_SHARES[holdout]) / open : given[holdout] / whole;
    return Number(share.toFixed(6));
  };
  if (left < -ROUNDING || (open === 0 && left > ROUNDING)) {
    checker.report(path, `the shares add up to ${Number(taken.toFixed(6))}, not to 1 or 100.`);
  } else if (shareOf("train") === 0) {
    checker.report(path, "nothing is left for train.");
  }
  return { train: shareOf("train"), val: shareOf("val"), test: shareOf("test"), by };
}
