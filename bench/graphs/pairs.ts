// Each oracle gives pairs of a definition and a use that it reaches. This gives treemill's, and compares.
import { readFileSync } from "node:fs";
import { analyse, type Flow } from "../../src/analysis/flow/analyse.js";
import { Budget } from "../../src/analysis/flow/budget.js";
import { controlKinds, dataKinds } from "../../src/analysis/flow/edges.js";
import { FileRoles } from "../../src/analysis/flow/file-roles.js";
import { DEFAULT_GRAPH } from "../../src/dataset/graph.js";
import { openParser } from "../../src/languages/parsers.js";
import { languageNamed } from "../../src/languages/registry.js";
import { LineIndex } from "../../src/tree/positions.js";

export interface AnalysedFile {
  readonly roles: FileRoles;
  readonly lines: LineIndex;
  flowOf(root: number): Flow;
}

/** Undefined for a file with a syntax error. */
export async function analyseFile(file: string, language: string): Promise<AnalysedFile | undefined> {
  const { flow, scopes } = languageNamed(language);
  const parser = await openParser("tree_sitter", language);
  const { tree, problems } = await parser.parse(readFileSync(file, "utf8"), null, file);
  await parser.close();
  if (!flow || !scopes || problems.length > 0) return undefined;
  const isComment = (node: number): boolean => parser.syntax.isComment(tree, node);
  const roles = new FileRoles(tree, (await flow()).default, (await scopes()).default, isComment);
  return {
    roles,
    lines: new LineIndex(tree.text),
    flowOf: (root) => analyse(roles, root, [...controlKinds, ...dataKinds], new Budget(DEFAULT_GRAPH.maxEdges)),
  };
}

export function pairsOf(numbers: readonly number[] = []): [number, number][] {
  return Array.from({ length: numbers.length / 2 }, (_, at) => [numbers[2 * at], numbers[2 * at + 1]]);
}

export class Agreement {
  functions = 0;
  both = 0;
  readonly onlyOurs: string[] = [];
  readonly onlyTheirs: string[] = [];

  add(ours: Iterable<string>, theirs: Iterable<string>): void {
    const [own, other] = [new Set(ours), new Set(theirs)];
    for (const pair of own) {
      if (other.has(pair)) this.both++;
      else this.onlyOurs.push(pair);
    }
    for (const pair of other) if (!own.has(pair)) this.onlyTheirs.push(pair);
  }

  /** In percent. */
  get precision(): number {
    return (100 * this.both) / (this.both + this.onlyOurs.length);
  }

  get recall(): number {
    return (100 * this.both) / (this.both + this.onlyTheirs.length);
  }
}

/** What an oracle says of one file. Offsets are those of names. */
export interface OracleFile {
  readonly file: string;
  readonly functions: number;
  /** The uses that it has judged. It leaves out those of variables that an inner function shares. */
  readonly uses: readonly number[];
  /** A definition, and then a use. */
  readonly pairs: readonly number[];
}

export async function compareByOffsets(files: readonly OracleFile[], language: string): Promise<Agreement> {
  const agreement = new Agreement();
  for (const { file, functions, uses, pairs } of files) {
    const analysed = await analyseFile(file, language);
    if (!analysed) continue;
    const { roles, lines } = analysed;
    const { start, size, text } = roles.tree;
    const describe = ([write, read]: readonly number[]): string => {
      const [from, to] = [write, read].map((offset) => Object.values(lines.position(offset)).join(":"));
      return `${file}:${to} ${/^[\w$]*/.exec(text.slice(read, read + 60))?.[0]} from ${from}`;
    };
    const [judged, ours] = [new Set(uses), [] as number[][]];
    let next = 0;
    for (const root of roles.functions) {
      if (root < next) continue;
      next = root + size[root];
      for (const pair of pairsOf(analysed.flowOf(root).pairs.get("reaches")))
        if (judged.has(start[pair[1]])) ours.push(pair.map((name) => start[name]));
    }
    agreement.functions += functions;
    agreement.add(ours.map(describe), pairsOf(pairs).map(describe));
  }
  return agreement;
}

/** A basic block of an oracle's control-flow graph. */
export interface OracleBlock {
  /** A variable's number, the offset of its name, and 1 for a write. */
  readonly events: readonly (readonly [variable: number, offset: number, isWrite: number])[];
  readonly next: readonly number[];
}

/** Each function is a list of blocks, with its entry first. */
export interface OracleGraphs {
  readonly file: string;
  readonly functions: readonly (readonly OracleBlock[])[];
}

/** Reaching definitions by a plain search from each, which shares nothing with treemill's method. */
export function searchGraphs({ file, functions }: OracleGraphs): OracleFile {
  const [uses, pairs]: number[][] = [[], []];
  for (const blocks of functions) {
    const live = new Set([0]);
    for (const block of live) for (const next of blocks[block].next) live.add(next);
    for (const block of live) {
      for (const [place, [variable, offset, isWrite]] of blocks[block].events.entries()) {
        if (!isWrite) uses.push(offset);
        /** Whether the value lasts to the block's end. */
        const passes = (own: number, from: number): boolean =>
          blocks[own].events
            .slice(from)
            .every(([other, at, kills]) => other !== variable || (!kills && pairs.push(offset, at)));
        const seen = new Set(isWrite && passes(block, place + 1) ? blocks[block].next : []);
        for (const own of seen) if (passes(own, 0)) for (const next of blocks[own].next) seen.add(next);
      }
    }
  }
  return { file, functions: functions.length, uses, pairs };
}

export function parseLines<Line>(output: string): Line[] {
  return output
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line) as Line);
}
