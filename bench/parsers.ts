import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { grouped, plural } from "../src/core/counting.js";
import type { AdapterDefinition } from "../src/parsers/foreign/adapter.js";
import type { ParserDefinition } from "../src/parsers/parser.js";
import { prepareParser } from "../src/languages/parsers.js";
import { buildBareParse } from "./bare-parse.js";
import { javaFilesIn } from "./corpus.js";
import { measure, measureMining, median, medianUsage, scratch, stdoutFile, type Usage } from "./measure.js";
import { check, heading, line, spread, usageLine } from "./report.js";
import { describe, type Setup } from "./speed.js";

const MOST_ROUNDS = 5;
// No further round starts after this, so the slow parsers, which drift less, get one.
const SECONDS_FOR_ROUNDS = 35;

function isAdapter(parser: ParserDefinition): parser is AdapterDefinition {
  return "command" in parser;
}

/** The CPU seconds of a parser's own parse of the listed files, in a new process. */
async function bareSeconds(parser: ParserDefinition, list: string): Promise<number> {
  if (isAdapter(parser)) {
    const { argv, env } = parser.command();
    return (await measure([...argv, "--bare", list], env)).cpu;
  }
  await measure([
    process.execPath,
    ...process.execArgv,
    join(import.meta.dirname, "bare-javascript.ts"),
    parser.name,
    list,
  ]);
  return Number(readFileSync(stdoutFile, "utf8"));
}

export async function compareParsers({ corpus, parsers }: Setup): Promise<void> {
  const files = javaFilesIn(corpus.benchmark);
  const { text, megabytes } = describe(files);
  const list = join(scratch, "files.txt");
  writeFileSync(list, `${files.join("\n")}\n`);
  const treeSitterSeconds = await buildBareParse();
  heading(`Parsers: mining ${text} to json AST on 1 thread, from cold; medians of up to ${MOST_ROUNDS} rounds`);
  for (const name of parsers) {
    const parser = await prepareParser(name, "java", {});
    const deadline = performance.now() + 1000 * SECONDS_FOR_ROUNDS;
    const rounds: { treeSitter: number; mined: Usage; bare: number }[] = [];
    while (rounds.length < MOST_ROUNDS && performance.now() < deadline) {
      const treeSitter = treeSitterSeconds(files);
      const mined = await measureMining(corpus.benchmark, [`parser=${name}`, "storage=json AST", "numOfThreads=1"]);
      rounds.push({ treeSitter, mined, bare: name === "tree_sitter" ? treeSitter : await bareSeconds(parser, list) });
    }
    const mined = medianUsage(rounds.map((round) => round.mined));
    usageLine(
      name,
      mined,
      `${(files.length / mined.wall).toFixed(0)} files/s, ${(megabytes / mined.wall).toFixed(1)} MB/s`,
    );

    const ratios = rounds.map((round) => round.mined.cpu / round.bare);
    const detail = `${spread(ratios)} of ${median(rounds.map(({ bare }) => bare)).toFixed(2)} s, ${plural(rounds.length, "round")}`;
    if (isAdapter(parser)) check("  CPU time / its bare parse", median(ratios), { atMost: 1.6 }, detail);
    else line("  CPU time / its bare parse", `${median(ratios).toFixed(2)} ${detail}`);
    if (name === "antlr") {
      const slowdowns = rounds.map((round) => round.mined.cpu / round.treeSitter);
      check("  CPU time / tree-sitter's bare parse", median(slowdowns), { atMost: 12 }, spread(slowdowns));
    }
  }
}

/** ANTLR's prediction cache grows with the code that it has seen. */
export async function antlrAtScale({ corpus }: Setup): Promise<void> {
  heading("antlr on the whole JDK, 1 thread");
  await prepareParser("antlr", "java", {});
  const run = await measureMining(corpus.whole, ["leaveOut=[]", "parser=antlr", "storage=json AST", "numOfThreads=1"]);
  const { files } = run.manifest.counts;
  usageLine("antlr", run, `${grouped(files.parsed)} of ${grouped(files.found)} files parsed`);
  check("peak memory in MB", Math.round(run.memory), { atMost: 1000 });
}
