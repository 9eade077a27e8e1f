// gcc's dump in static single assignment form says which definitions reach a use. It places a use only by its
// expression, so the pairs are of a variable and two statements.
import { writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { countBelow } from "../../src/core/int-arrays.js";
import { runProgram } from "../../src/runtime/run-program.js";
import { scratch } from "../measure.js";
import { Agreement, analyseFile, pairsOf, type AnalysedFile } from "./pairs.js";

const LOCATION = /\[[^\][]*:(\d+):(\d+)(?: discrim \d+)?\] ?/g;
const VERSION = /\b([A-Za-z_]\w*)_\d+\b(?:\(D\))?/g;
const UNSET = 0;

const gcc = (...args: string[]): Promise<string> =>
  runProgram("gcc", args, { ifMissing: "Install it, to compare with." });

/** Copies with their macros expanded, and without the text of their headers, which gcc is then given apart. */
export async function compareExpandedC(files: readonly string[]): Promise<Agreement> {
  const agreement = new Agreement();
  for (const file of files) {
    const texts = { own: "", headers: "" };
    for (const part of `\n${await gcc("-E", "-ftrack-macro-expansion=0", file)}`.split(/\n(?=# \d+ ")/)) {
      const [, source, text = ""] = /^# \d+ "(.*)".*([^]*)/.exec(part) ?? [];
      texts[source === file ? "own" : "headers"] += text;
    }
    const [own, headers] = [".c", ".h"].map((extension) => join(scratch, basename(file, ".c") + extension));
    writeFileSync(own, texts.own);
    writeFileSync(headers, texts.headers);
    await compareC([own], ["-include", headers], agreement);
  }
  return agreement;
}

export async function compareC(
  files: readonly string[],
  flags: readonly string[] = [],
  agreement = new Agreement(),
): Promise<Agreement> {
  for (const file of files) {
    const analysed = await analyseFile(file, "c");
    if (!analysed) continue;
    const options = ["-S", "-o", "/dev/null", "-w", "-ftabstop=1", "-fdump-tree-ssa-lineno=stdout", ...flags, file];
    const dump = await gcc(...options);
    const bodies = new Map(dump.split(/^;; Function /m).map((body) => [body.split(" ", 1)[0], body]));
    const { tree, functions, variables } = analysed.roles;
    for (const root of functions) {
      const body = bodies.get(/(\w+)\)?\s*\([^(]/.exec(analysed.roles.textAt(root, "@declarator") ?? "")?.[1] ?? "");
      // gcc sees only one branch of a directive.
      if (!body || /^\s*#/m.test(tree.textOf(root))) continue;
      const statementAt = statementFinder(analysed, root);
      const theirs = pairsInDump(body, statementAt);
      const pairs = Object.fromEntries(analysed.flowOf(root).pairs);
      const isUnset = (name: number): boolean =>
        variables.declares[name] === 1 && !/init_declarator/.test(statementAt.typesAround(name));
      const ours = pairsOf(pairs.reaches).map(([write, read]) => [
        tree.textOf(read),
        isUnset(write) ? UNSET : statementAt.ofNode(write),
        statementAt.ofNode(read),
      ]);
      // gcc has no versions of a variable whose address is taken, nor of a struct or an array.
      const [versioned, own] = [theirs, ours].map((all) => new Set(all.map(([name]) => name)));
      const describe = (all: (string | number)[][]): string[] =>
        all.flatMap(([name, write, read]) =>
          versioned.has(name) && own.has(name) ? `${file}:${read} ${name} from ${write}` : [],
        );
      agreement.functions++;
      agreement.add(describe(ours), describe(theirs));
    }
  }
  return agreement;
}

interface StatementFinder {
  /** These give the line on which the statement or condition starts. */
  ofNode(node: number): number;
  ofPosition(line: number, column: number): number;
  typesAround(node: number): string;
}

function statementFinder({ roles: { tree }, lines }: AnalysedFile, root: number): StatementFinder {
  const lineStarts = [0, ...Array.from(tree.text.matchAll(/\n/g), ({ index }) => index + 1)];
  function climb(inner: number): number[] {
    const chain = [inner];
    for (
      let node = inner;
      node > root &&
      !/_statement$|^else_clause$/.test(
        tree.typeOf(tree.parent[node]).replace(/^(?:expression|return)_statement$/, ""),
      );
    )
      chain.push((node = tree.parent[node]));
    return chain;
  }
  const ofNode = (node: number): number => lines.lineOf(tree.start[climb(node).at(-1) as number]);
  return {
    ofNode,
    ofPosition: (line, column) => ofNode(countBelow(tree.start, lineStarts[line - 1] + column - 1, true) - 1),
    typesAround: (node) =>
      climb(node)
        .slice(0, 4)
        .map((own) => tree.typeOf(own))
        .join(),
  };
}

function pairsInDump(body: string, statementAt: StatementFinder): (string | number)[][] {
  const [written, joined] = [new Map<string, number>(), new Map<string, string[]>()];
  const reads: [version: string, name: string, line: number][] = [];
  for (const text of body.slice(body.indexOf("<bb")).split("\n")) {
    const [, line, column] = [...text.matchAll(LOCATION)].at(0) ?? [];
    const plain = text
      .replace(LOCATION, "")
      .replace(/"(?:\\.|[^"\\])*"|(?<=->|\.)\w+/g, "")
      .trim();
    const versions = [...plain.matchAll(VERSION)];
    const target = /^(?:# )?\w+ = /.test(plain) && versions[0]?.index <= 2 ? versions.shift() : undefined;
    if (plain.includes("PHI <")) {
      if (target)
        joined.set(
          target[0],
          versions.map(([version]) => version),
        );
    } else if (line) {
      const statement = statementAt.ofPosition(Number(line), Number(column));
      if (target) written.set(target[0], statement);
      for (const [version, name] of versions) reads.push([version, name, statement]);
    }
  }
  return reads.flatMap(([version, name, read]) => {
    const sources = new Set([version]);
    for (const source of sources) for (const own of joined.get(source) ?? []) sources.add(own);
    return [...sources]
      .filter((source) => !joined.has(source))
      .map((source) => [name, written.get(source) ?? UNSET, read]);
  });
}
