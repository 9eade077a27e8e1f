import { areAllValues, classSpeller } from "../core/classes.js";
import { grouped } from "../core/counting.js";
import { bleuConala, conalaWords, ORDERS } from "../metrics/bleu.js";
import { bleuCeiling } from "../metrics/ceiling/ceiling.js";
import { lineUp, readPredictions } from "../inputs/pairs/texts.js";
import { auditPage } from "./report/page.js";
import type { AuditedSample, AuditReport } from "./report/types.js";
import { filesRead } from "../evaluate/data-kinds.js";
import { reportVersion, withReport } from "../report/write-report.js";
import { findCopies } from "./copies.js";
import { copyingOf } from "./copyable.js";
import { idOf, readSides, samplesOfAnswers, type Side, type SideOptions } from "./sides.js";

export interface AuditOptions extends SideOptions {
  /** Gets report.html, report.json and samples.jsonl. */
  readonly outputDir?: string;
  readonly onWarning?: (message: string) => void;
  /** While the ceiling is searched. */
  readonly onProgress?: (progress: { readonly done: number; readonly total: number }) => void;
}

export interface Audit {
  readonly report: AuditReport;
  readonly samples: readonly AuditedSample[];
}

/** Says how much of a test set can be answered by copying, from the training set or from the input. */
export function audit(options: AuditOptions): Promise<Audit> {
  const { dataset, train, test, trainInputs, testInputs, predictions } = options;
  return withReport(options.outputDir, {
    name: "audit",
    inputs: () => filesRead(dataset, train, test, trainInputs, testInputs, predictions),
    run: (addSample) => auditSamples(options, addSample),
    page: ({ report, samples }) => auditPage(report, samples),
  });
}

async function auditSamples(options: AuditOptions, addSample: (sample: AuditedSample) => void): Promise<Audit> {
  const warnings: string[] = [];
  const warn = (warning: string): void => {
    warnings.push(warning);
    options.onWarning?.(warning);
  };
  const sides = await readSides(options, warn);
  const spell = speller(sides.flatMap(({ answers }) => answers.flat()));
  const [train, test] = sides.map((side) => ({ ...side, answers: side.answers.map((own) => own.map(spell)) }));
  const predictions = (await predictionsFor(test, options))?.map(spell);
  const total = test.answers.length;
  const short = test.answers.filter((own) => own.every((answer) => conalaWords(answer).length < ORDERS)).length;
  if (10 * short > total)
    warn(
      `${grouped(short)} of ${grouped(total)} test answers have fewer than ${ORDERS} tokens, so that even the right prediction has a BLEU of 0.`,
    );

  const [trainAnswers, trainSampleOf] = [train.answers.flat(), samplesOfAnswers(train)];
  const { picks, ...ceiling } = bleuCeiling(trainAnswers, test.answers, (done) =>
    options.onProgress?.({ done, total }),
  );
  const copies = findCopies(train, test);
  const samples = test.answers.map((answers, at): AuditedSample => {
    const [input, prediction, best] = [test.inputs?.[at], predictions?.[at], picks[at].answer];
    return {
      id: idOf(test, at),
      input,
      answer: answers[0],
      answers: answers.length > 1 ? answers : undefined,
      copies: copies[at],
      copyable: input === undefined ? undefined : copyingOf(input, answers),
      ceiling: picks[at].score,
      best: { train: trainSampleOf[best], id: idOf(train, trainSampleOf[best]), answer: trainAnswers[best] },
      prediction,
      score: prediction === undefined ? undefined : bleuConala.score([prediction], [answers]),
    };
  });

  const count = (passes: (sample: AuditedSample) => unknown): number => samples.filter(passes).length;
  const kinds = (part: "input" | "answer"): AuditReport["copies"]["answer"] => ({
    exact: count((sample) => sample.copies[part]?.kind === "exact"),
    near: count((sample) => sample.copies[part]?.kind === "near"),
  });
  const about = ({ name, answers, columns }: Side): AuditReport["train"] => ({
    name,
    samples: answers.length,
    columns,
  });
  const hasInputs = train.inputs && test.inputs;
  const report: AuditReport = {
    audit: reportVersion,
    train: about(train),
    test: about(test),
    copies: {
      input: hasInputs && kinds("input"),
      answer: kinds("answer"),
      both: hasInputs && count((sample) => sample.copies.both),
    },
    copyable: test.inputs && {
      verbatim: count(({ copyable }) => copyable === "verbatim"),
      inOrder: count(({ copyable }) => copyable === "in order"),
      score: bleuConala.score(test.inputs, test.answers),
    },
    ceiling: {
      ...ceiling,
      zeros: count((sample) => sample.ceiling === 0),
      perfect: count((sample) => sample.ceiling === 100),
    },
    predictions: predictions && againstCeiling(options.predictions as string, samples),
    warnings,
  };
  samples.forEach(addSample);
  return { report, samples };
}

/** Answers that are all numbers or truth values are classes, of which `1` and `1.0` are the same. */
function speller(answers: readonly string[]): (answer: string) => string {
  const spellClass = classSpeller();
  return areAllValues(answers) ? (answer) => spellClass(answer.trim()) : String;
}

async function predictionsFor(
  { name, answers, ids }: Side,
  { predictions, columns = {}, ...reading }: AuditOptions,
): Promise<readonly string[] | undefined> {
  if (predictions === undefined) return undefined;
  const references = { name, texts: answers.map(([first]) => first), ids, isWhole: true };
  return lineUp(references, [await readPredictions(predictions, references, columns, reading)])[1];
}

function againstCeiling(name: string, samples: readonly AuditedSample[]): AuditReport["predictions"] {
  const scoreOf = (some: readonly AuditedSample[]): number =>
    bleuConala.score(
      some.map(({ prediction = "" }) => prediction),
      some.map(({ answer, answers }) => answers ?? answer),
    );
  const lead = ({ score = 0, ceiling }: AuditedSample): number => score - ceiling;
  const clean = samples.filter(({ copies, copyable }) => !(copies.input ?? copies.answer ?? copyable));
  return {
    name,
    score: scoreOf(samples),
    zeros: samples.filter(({ score }) => score === 0).length,
    clean: { samples: clean.length, score: clean.length > 0 ? scoreOf(clean) : null },
    aboveCeiling: samples.filter((sample) => lead(sample) > 1e-9).sort((one, other) => lead(other) - lead(one)),
  };
}
