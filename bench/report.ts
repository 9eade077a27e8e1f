import type { Usage } from "./measure.js";

export function heading(text: string): void {
  console.log(`\n${text}`);
}

export function line(name: string, text: string): void {
  console.log(`  ${name.padEnd(46)}${text}`);
}

export function usageLine(name: string, { wall, cpu, memory }: Usage, extra = ""): void {
  line(name, `${wall.toFixed(2)} s wall, ${cpu.toFixed(2)} s CPU, ${memory.toFixed(0)} MB${extra && `, ${extra}`}`);
}

export type Target = { readonly atLeast: number } | { readonly atMost: number };

/** Prints a figure beside its target. A miss makes the benchmark exit with 1. */
export function check(name: string, value: number, target: Target, extra = ""): void {
  const isMet = "atLeast" in target ? value >= target.atLeast : value <= target.atMost;
  const bound = "atLeast" in target ? `at least ${target.atLeast}` : `at most ${target.atMost}`;
  const figure = Number.isInteger(value) ? value : value.toFixed(2);
  line(name, `${figure}${extra && ` ${extra}`}  [${bound}: ${isMet ? "met" : "MISSED"}]`);
  if (!isMet) process.exitCode = 1;
}

export function spread(values: readonly number[]): string {
  return `(${Math.min(...values).toFixed(2)} to ${Math.max(...values).toFixed(2)})`;
}
