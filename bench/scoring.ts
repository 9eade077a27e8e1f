// Scores and the BLEU ceiling, on the JDK's functions and statements.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { grouped } from "../src/core/counting.js";
import { openParser, type AuditReport, type ScoreResult } from "../src/index.js";
import { javaFilesIn } from "./corpus.js";
import { measure, median, medianUsage, repeat, scratch, stdoutFile, treemill } from "./measure.js";
import { check, heading, line, spread, usageLine } from "./report.js";

const PAIRS = 100_000;
const ANSWERS = 1_000_000;
const QUESTIONS = 1000;
const ROUNDS = 3;
const ONE_FILE_IN = 50;
const UNITS = /_statement$|^(?:method|constructor|field|local_variable)_declaration$/;

interface Unit {
  readonly text: string;
  readonly isFunction: boolean;
  readonly isHeldOut: boolean;
}

export async function scoring(jdk: string, python: string): Promise<void> {
  const units = await unitsOf(jdk);
  const train = units.filter(({ isHeldOut }) => !isHeldOut);
  await againstSacreBleu(train, python);
  const answers = saved("answers", evenly(train, ANSWERS));
  const heldOut = units.filter(({ isHeldOut }) => isHeldOut);
  await ceiling("statements and functions", answers, heldOut);
  await ceiling(
    "whole functions",
    answers,
    heldOut.filter(({ isFunction }) => isFunction),
  );
}

/** Each on one line. */
async function unitsOf(jdk: string): Promise<Unit[]> {
  const parser = await openParser("tree_sitter", "java");
  const units: Unit[] = [];
  for (const [at, file] of javaFilesIn(jdk).entries()) {
    const { tree } = await parser.parse(readFileSync(file, "utf8"));
    for (let node = 0; node < tree.nodeCount; node++) {
      if (!UNITS.test(tree.typeOf(node)) || tree.end[node] - tree.start[node] > 10_000) continue;
      const isFunction = /^(?:method|constructor)/.test(tree.typeOf(node));
      units.push({ text: tree.textOf(node).replace(/\s+/g, " "), isFunction, isHeldOut: at % ONE_FILE_IN === 0 });
    }
  }
  await parser.close();
  return units;
}

function evenly(units: readonly Unit[], count: number): Unit[] {
  if (units.length < count) throw new Error(`The corpus has only ${grouped(units.length)} of ${grouped(count)} texts.`);
  return Array.from({ length: count }, (_, at) => units[Math.floor((at * units.length) / count)]);
}

function saved(name: string, units: readonly Unit[]): string {
  const file = join(scratch, `${name}.txt`);
  writeFileSync(file, units.map(({ text }) => `${text}\n`).join(""));
  return file;
}

/** A text's prediction is the next one in its file, which is often much like it. */
async function againstSacreBleu(units: readonly Unit[], python: string): Promise<void> {
  const references = saved("references", evenly(units.slice(0, -1), PAIRS));
  const predictions = saved("predictions", evenly(units.slice(1), PAIRS));
  for (const metric of ["chrf", "bleu"]) {
    heading(`${metric} of ${grouped(PAIRS)} pairs, ${ROUNDS} rounds`);
    const ours = ["score", "--metric", metric, "--predictions", predictions, "--references", references, "--json"];
    const theirs = ["-m", "sacrebleu", references, "-i", predictions, "-m", metric, "-tok", "none", "-b", "-w", "8"];
    const rounds = await repeat(ROUNDS, async () => {
      const own = await measure([...treemill, ...ours]);
      const figure = (JSON.parse(readFileSync(stdoutFile, "utf8")) as ScoreResult).metrics[metric];
      const rival = await measure([python, ...theirs]);
      return { own, rival, difference: Math.abs(figure - Number(readFileSync(stdoutFile, "utf8"))) };
    });
    usageLine("treemill, with its interval", medianUsage(rounds.map(({ own }) => own)));
    usageLine("sacreBLEU", medianUsage(rounds.map(({ rival }) => rival)));
    const ratios = rounds.map(({ own, rival }) => rival.wall / own.wall);
    check("sacreBLEU's wall time to treemill's", median(ratios), { atLeast: 5 }, spread(ratios));
    check("difference in score", rounds[0].difference, { atMost: 1e-6 });
  }
}

async function ceiling(kind: string, answers: string, heldOut: readonly Unit[]): Promise<void> {
  heading(`The ceiling of ${grouped(QUESTIONS)} ${kind}, among ${grouped(ANSWERS)} answers`);
  const questions = saved("questions", evenly(heldOut, QUESTIONS));
  const usage = await measure([...treemill, "audit", "--train", answers, "--test", questions, "--json"]);
  const { score, seconds } = (JSON.parse(readFileSync(stdoutFile, "utf8")) as AuditReport).ceiling;
  usageLine("the whole audit", usage, `a ceiling of ${score.toFixed(2)}`);
  line("index and search", `${seconds.index.toFixed(1)} s and ${seconds.search.toFixed(1)} s`);
  check("ms a question, with the index", (1000 * (seconds.index + seconds.search)) / QUESTIONS, { atMost: 50 });
}
