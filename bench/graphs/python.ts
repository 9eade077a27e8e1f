// A trace shows only what happened. So recall must be whole, and precision is a lower bound.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Flow } from "../../src/analysis/flow/analyse.js";
import { ENTRY } from "../../src/analysis/flow/points.js";
import { groupBy } from "../../src/core/memo.js";
import { runProgram } from "../../src/runtime/run-program.js";
import { scratch } from "../measure.js";
import { Agreement, analyseFile, pairsOf, type AnalysedFile } from "./pairs.js";

interface Trace {
  readonly file: string;
  /** That of its first decorator, if it has one. */
  readonly line: number;
  readonly steps: readonly [from: number, to: number][];
  readonly origins: readonly [name: string, line: number, column: number, readLine: number, readColumn: number][];
}

/** Each of `modules` is a module, a colon, and its tests, which may lie in `cwd`. */
export async function comparePython(
  python: string,
  modules: readonly string[],
  cwd = scratch,
): Promise<Record<"steps" | "origins", Agreement>> {
  const output = join(scratch, "trace.json");
  const script = join(import.meta.dirname, "trace_tests.py");
  await runProgram(python, ["-B", script, output, ...modules], { cwd, ifMissing: "Name a Python with --python." });
  const [steps, origins] = [new Agreement(), new Agreement()];
  for (const [file, traces] of groupBy(JSON.parse(readFileSync(output, "utf8")) as Trace[], (trace) => trace.file)) {
    const analysed = (await analyseFile(file, "py")) as AnalysedFile;
    const { roles, lines } = analysed;
    const { tree } = roles;
    const firstLine = (root: number): number =>
      lines.lineOf(tree.start[tree.typeOf(tree.parent[root]) === "decorated_definition" ? tree.parent[root] : root]);
    for (const trace of traces) {
      const root = roles.functions.find(
        (own) => tree.typeOf(own) === "function_definition" && firstLine(own) === trace.line,
      );
      if (root === undefined) continue;
      const flow = analysed.flowOf(root);
      steps.add(...stepsOf(analysed, root, flow, trace));
      origins.add(...originsOf(analysed, flow, trace));
      origins.functions = ++steps.functions;
    }
  }
  return { steps, origins };
}

/** Ours and the trace's, between the statements that it ran. A statement of several lines counts as its first. */
function stepsOf(
  { roles: { tree }, lines }: AnalysedFile,
  root: number,
  flow: Flow,
  trace: Trace,
): [string[], string[]] {
  const statements = new Map([[0, 0]]);
  // The interpreter comes back to these lines to leave a `with` or to try a handler, which is no step of the graph.
  const revisited = new Set<number>();
  for (let node = root + tree.size[root] - 1; node > root; node--) {
    const type = tree.typeOf(node);
    if (!/_statement$|^(?:elif|except|case)_clause$|_definition$/.test(type) || type === "try_statement") continue;
    // A docstring runs nothing.
    if (type === "expression_statement" && tree.typeOf(node + 1) === "string") continue;
    const block = tree.childrenOf(node).find((child) => tree.typeOf(child) === "block");
    const [first, last] = [tree.start[node], tree.end[block === undefined ? node : block - 1] - 1].map((at) =>
      lines.lineOf(at),
    );
    for (let line = first; line <= last; line++) statements.set(line, first);
    if (type === "with_statement" || type === "except_clause") revisited.add(first);
  }
  const statementOn = (line: number): number => statements.get(line) ?? -line;
  const lineOf = (node: number): number =>
    node === ENTRY ? 0 : node < 0 ? Infinity : statementOn(lines.lineOf(tree.start[node]));
  const { flow: next, flowTrue, flowFalse, flowException } = Object.fromEntries(flow.pairs);
  const ours = [next, flowTrue, flowFalse, flowException].flatMap((own) =>
    pairsOf(own).map((pair) => pair.map(lineOf)),
  );
  const theirs = trace.steps.map((pair) => pair.map(statementOn));
  return [ours, theirs].map((all) => {
    const ran = new Set(theirs.flat());
    return passOver(all)
      .filter(([from, to]) => from !== to && [from, to].every((line) => ran.has(line) && !revisited.has(line)))
      .map(([from, to]) => `${trace.file}:${to} after ${from}`);
  }) as [string[], string[]];
}

/** Joins the steps into and out of a line that is no statement, such as `try:`. Its number is negative. */
function passOver(steps: readonly number[][]): number[][] {
  const isPassed = (line: number): boolean => line < 0;
  return steps.flatMap(([from, to]) => {
    const ends = new Set([to]);
    for (const end of ends) if (isPassed(end)) for (const step of steps) if (step[0] === end) ends.add(step[1]);
    return isPassed(from) ? [] : [...ends].filter((end) => !isPassed(end)).map((end) => [from, end]);
  });
}

/** Ours and the trace's, for the reads that it made. A write counts by its line. */
function originsOf({ roles, lines }: AnalysedFile, flow: Flow, trace: Trace): [string[], string[]] {
  const { tree, variables } = roles;
  const describe = (name: string, write: number, read: number): string => `${trace.file}:${read} ${name} from ${write}`;
  const made = new Set(trace.origins.map(([name, , , read]) => `${name} ${read}`));
  const ours = pairsOf(flow.pairs.get("reaches")).flatMap(([write, read]) => {
    const variable = variables.byLeaf.get(write);
    const [name, line] = [tree.textOf(read), lines.lineOf(tree.start[read])];
    const isParameter = variable?.kind === "parameter" && variable.declaration === write;
    return made.has(`${name} ${line}`) ? describe(name, isParameter ? 0 : lines.lineOf(tree.start[write]), line) : [];
  });
  return [ours, trace.origins.map(([name, write, , read]) => describe(name, write, read))];
}
