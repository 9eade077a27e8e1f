import { readFileSync, statSync } from "node:fs";
import { grouped } from "../src/core/counting.js";
import { buildBareParse, buildPackageParse } from "./bare-parse.js";
import { javaFilesIn, type Corpus } from "./corpus.js";
import { measure, measureMining, median, medianUsage, repeat, stdoutFile, type Usage } from "./measure.js";
import { check, heading, line, spread, usageLine } from "./report.js";

/** With the defaults: function names, code2seq, length 9, width 2. */
export const CAPPED = ["storage.maxPathContextsPerEntity=200"];

export interface Setup {
  readonly corpus: Corpus;
  readonly rounds: number;
  readonly parsers: readonly string[];
  readonly javaExtractor: string | undefined;
}

export function describe(files: readonly string[]): { text: string; megabytes: number } {
  const megabytes = files.reduce((sum, file) => sum + statSync(file).size, 0) / 1e6;
  return { text: `${grouped(files.length)} files, ${megabytes.toFixed(1)} MB`, megabytes };
}

/** The programs take turns, and each ratio is the median of those within a round, since shared cores drift. */
export async function speed({ corpus, rounds, javaExtractor }: Setup): Promise<void> {
  const bareParse = await buildBareParse();
  const packageParse = await buildPackageParse();
  const files = javaFilesIn(corpus.benchmark);
  heading(`Speed: ${describe(files).text}; medians of ${rounds} rounds`);
  const results = await repeat(rounds, async () => ({
    bare: bareParse(files),
    mined: await measureMining(corpus.benchmark, CAPPED),
    bareInPackage: await packageParse(files),
    peer: javaExtractor === undefined ? undefined : await runPeer(javaExtractor, corpus.benchmark),
  }));
  const mined = medianUsage(results.map((result) => result.mined));
  line(
    "bare parse, the tree-sitter package",
    `${median(results.map(({ bareInPackage }) => bareInPackage)).toFixed(2)} s CPU`,
  );
  line("bare parse, a C loop", `${median(results.map(({ bare }) => bare)).toFixed(2)} s CPU`);
  usageLine("treemill", mined, `${grouped(results[0].mined.manifest.counts.samples.written)} samples`);

  const peers = results.flatMap(({ peer }) => peer ?? []);
  if (peers.length > 0) {
    usageLine("JavaExtractor", medianUsage(peers), `${grouped(peers[0].samples)} samples`);
    const speedups = peers.map((peer, round) => peer.wall / results[round].mined.wall);
    check("JavaExtractor's wall time / treemill's", median(speedups), { atLeast: 10 }, spread(speedups));
  } else {
    line("JavaExtractor", "not run: pass --java-extractor JAR");
  }
  const packageRatios = results.map((result) => result.mined.cpu / result.bareInPackage);
  check("treemill's CPU time / the package's parse", median(packageRatios), { atMost: 2.2 }, spread(packageRatios));
  const ratios = results.map((result) => result.mined.cpu / result.bare);
  check("treemill's CPU time / the C loop's parse", median(ratios), { atMost: 2.2 }, spread(ratios));
  check("peak memory in MB", Math.round(Math.max(...results.map((result) => result.mined.memory))), { atMost: 400 });
}

async function runPeer(jar: string, input: string): Promise<Usage & { samples: number }> {
  // It counts a path's edges, so its 8 is treemill's 9.
  const limits = ["--max_path_length", "8", "--max_path_width", "2"];
  const usage = await measure([
    "java",
    "-cp",
    jar,
    "JavaExtractor.App",
    ...limits,
    "--dir",
    input,
    "--num_threads",
    "2",
  ]);
  return { ...usage, samples: readFileSync(stdoutFile, "latin1").split("\n").filter(Boolean).length };
}

export async function scale({ corpus }: Setup): Promise<void> {
  const bareParse = await buildBareParse();
  const files = javaFilesIn(corpus.whole);
  const whole = describe(files);
  const part = describe(javaFilesIn(corpus.benchmark));
  heading(`Scale: the whole JDK, ${whole.text}; medians of 3 rounds`);
  const results = await repeat(3, async () => ({
    small: await measureMining(corpus.benchmark, CAPPED),
    large: await measureMining(corpus.whole, [...CAPPED, "leaveOut=[]"]),
    bare: bareParse(files),
  }));
  const { counts, versions } = results[0].large.manifest;
  const small = medianUsage(results.map((result) => result.small));
  const large = medianUsage(results.map((result) => result.large));
  usageLine("treemill", large, `${grouped(counts.samples.written)} samples`);
  line("parser", versions.parsers.java.version);
  check("files not parsed whole", files.length - counts.files.parsed, { atMost: 0 });
  check("peak memory / the benchmark corpus's", large.memory / small.memory, { atMost: 1.5 });
  check("CPU time per MB / the benchmark corpus's", large.cpu / whole.megabytes / (small.cpu / part.megabytes), {
    atMost: 1,
  });
  const ratios = results.map((result) => result.large.cpu / result.bare);
  check("treemill's CPU time / the C loop's parse", median(ratios), { atMost: 2.2 }, spread(ratios));
}

export async function variants({ corpus }: Setup): Promise<void> {
  heading("Other settings on the benchmark corpus, with CPU time against the first; medians of 3 rounds");
  const settings: [name: string, settings: string[]][] = [
    ["code2seq, 200 contexts", CAPPED],
    ["the same on WebAssembly", [...CAPPED, "parser.runtime=wasm"]],
    ["the same, compressed", [...CAPPED, "compressBeforeSaving=true"]],
    ["code2seq, all contexts", []],
    ["code2vec, 200 contexts", ["storage=code2vec", ...CAPPED]],
    ["json AST", ["storage=json AST"]],
    ["csv AST", ["storage=csv AST"]],
    ["dot AST", ["storage=dot AST"]],
  ];
  const rounds = await repeat(3, () =>
    repeat(settings.length, (at) => measureMining(corpus.benchmark, settings[at][1])),
  );
  settings.forEach(([name], at) => {
    const ratio = median(rounds.map((round) => round[at].cpu / round[0].cpu));
    const bytes = Object.values(rounds[0][at].manifest.checksums).reduce((sum, file) => sum + file.bytes, 0);
    usageLine(
      name,
      medianUsage(rounds.map((round) => round[at])),
      `${(bytes / 1e6).toFixed(0)} MB out, ${ratio.toFixed(2)}x`,
    );
  });
}
