import { TreemillError } from "../../core/errors.js";
import { requirePackage } from "../../core/package.js";
import { momentsOf, pooledDeviation, type Moments } from "./moments.js";

/** `t` and both `p` are NaN where the means are equal and nothing varies, or the values are too few. */
export interface TTest {
  readonly t: number;
  /** Degrees of freedom. */
  readonly df: number;
  /** Two-sided. */
  readonly p: number;
  /** One-sided, for the first mean being the lesser. */
  readonly pLess: number;
}

export type TTestKind = "student" | "welch" | "paired";

export function tTest(one: ArrayLike<number>, other: ArrayLike<number>, kind: TTestKind = "student"): TTest {
  if (kind === "paired") return pairedTest(one, other);
  return (kind === "welch" ? welchTest : studentTest)(momentsOf(one), momentsOf(other));
}

/** The variance is estimated from the groups in `pool`. */
export function studentTest(one: Moments, other: Moments, pool: readonly Moments[] = [one, other]): TTest {
  const { deviation, df } = pooledDeviation(pool);
  return fromT((one.mean - other.mean) / (deviation * Math.sqrt(1 / one.count + 1 / other.count)), df);
}

/** The difference of the means, in pooled standard deviations. */
export function cohensD(one: Moments, other: Moments): number {
  return one.mean === other.mean ? 0 : (one.mean - other.mean) / pooledDeviation([one, other]).deviation;
}

/** Holm's correction: the p of each test, allowing for how many were made. */
export function holmAdjusted(ps: readonly number[]): number[] {
  const adjusted = [...ps];
  let highest = 0;
  for (const [rank, at] of [...ps.keys()].sort((one, other) => ps[one] - ps[other]).entries()) {
    adjusted[at] = highest = Math.max(highest, Math.min(1, ps[at] * (ps.length - rank)));
  }
  return adjusted;
}

function welchTest(one: Moments, other: Moments): TTest {
  const [first, second] = [one, other].map(({ squares, count }) => squares / (count - 1) / count);
  const df = (first + second) ** 2 / (first ** 2 / (one.count - 1) + second ** 2 / (other.count - 1));
  // With no spread, any df gives the same p. SciPy takes 1.
  return fromT((one.mean - other.mean) / Math.sqrt(first + second), df || 1);
}

function pairedTest(one: ArrayLike<number>, other: ArrayLike<number>): TTest {
  if (one.length !== other.length) {
    throw new TreemillError(
      `A paired t-test needs as many values on each side, not ${one.length} and ${other.length}.`,
    );
  }
  const differences = momentsOf(new Float64Array(one.length).map((_, at) => one[at] - other[at]));
  const { deviation, df } = pooledDeviation([differences]);
  return fromT(differences.mean / (deviation / Math.sqrt(differences.count)), df);
}

function fromT(t: number, df: number): TTest {
  const p = Number.isNaN(t) ? NaN : twoSidedP(t, df);
  return { t, df, p, pLess: t < 0 ? p / 2 : 1 - p / 2 };
}

function twoSidedP(t: number, df: number): number {
  // Loaded on use, since it compiles WebAssembly.
  const { incbet } = requirePackage("cephes") as { incbet: (a: number, b: number, x: number) => number };
  return incbet(df / 2, 0.5, df / (df + t * t));
}
