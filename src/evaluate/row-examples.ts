// Examples from a table or a file of lines, in which each row is one input as it stands.
import { basename, resolve } from "node:path";
import { grouped } from "../core/counting.js";
import { TreemillError, UsageError } from "../core/errors.js";
import type { Holdout } from "../dataset/sample.js";
import { hasReferences, readPairs, readSecondInputs, readSide } from "../inputs/pairs/pair-files.js";
import type { PairOptions, Pairs } from "../inputs/pairs/pair-files.js";
import { lineUp } from "../inputs/pairs/texts.js";
import { java } from "../languages/java/definition.js";
import { findLanguage } from "../languages/registry.js";
import { chooseHoldout } from "../models/fitting-data.js";
import { hasClasses } from "../models/model.js";
import type { DataRequest, Example, ExampleStream } from "./example.js";
import { readGroups } from "./groups.js";

/** `stated` is the language of all rows, where the model or the caller has said it. */
export async function rowExamples(
  paths: readonly string[],
  request: DataRequest,
  stated?: string,
): Promise<ExampleStream> {
  const { spelling, report, answers, onSkipped } = request;
  const name = paths.join(", ");
  if (request.references !== undefined && paths.length > 1)
    throw new UsageError("--references goes with one table, or one file of inputs.");
  if (request.columns?.language ?? request.columns?.project)
    throw new UsageError(`The rows of ${name} are not mined, so --column takes no language or project.`);
  const rows: (Example & { readonly text: string; readonly holdout?: Holdout })[] = [];
  for (const path of paths) {
    const seconds = await readSeconds(path, request);
    const read = await readRows(path, { ...request, columns: seconds?.columns ?? request.columns });
    const { inputs, references, allReferences, ids, holdouts, languages, columns } = read;
    if (allReferences && hasClasses(request.task))
      throw new UsageError(`A sample has one class, but some rows of ${path} have a list of several.`);
    if ((columns.input ?? columns.reference) === undefined && Object.keys(request.columns ?? {}).length > 0)
      throw new UsageError(`--column is for a table, and ${path} has no header.`);
    const groups = request.by === undefined ? undefined : await readGroups(path, request.by, request);
    for (const [at, text] of inputs.entries()) {
      const range = { start: { l: at + 1, c: 1 }, end: { l: at + 1, c: text.length + 1 } };
      const id = ids?.[at] || `${basename(path)}#${at + 1}`;
      const reference = references && spelling.labelOf(references[at]);
      const language = stated ?? (findLanguage(languages?.[at] ?? "") ?? java).name;
      rows.push({
        id,
        path,
        file: resolve(path),
        range,
        language,
        text,
        second: seconds?.texts[at],
        reference,
        references: allReferences?.[at].map(spelling.labelOf),
        holdout: holdouts ? holdouts[at] : "data",
        group: groups?.[at],
        isRow: true,
      });
    }
  }
  report.files = paths.length;
  const takesOneHoldout = answers !== undefined || request.holdout !== undefined;
  const present = [...new Set(rows.flatMap((row) => row.holdout ?? []))];
  const holdout = takesOneHoldout ? chooseHoldout(name, present, request.holdout) : "data";
  // Mining leaves out the same rows.
  const problemOf = (row: (typeof rows)[number]): string | false =>
    takesOneHoldout && !row.holdout
      ? "its holdout is not train, val or test"
      : hasClasses(request.task) &&
        (row.reference === "" || !row.text.trim() || row.second?.trim() === "") &&
        "it lacks its input or class";
  const chosen = rows.filter((row) => {
    if (takesOneHoldout && (row.holdout ?? holdout) !== holdout) return false;
    const message = problemOf(row);
    if (message) onSkipped({ path: row.path, id: row.id, reason: "bad row", message });
    return !message;
  });
  if (chosen.length === 0) throw new TreemillError(`No row of ${name} can be used.`);
  // They keep their answers, or those would no longer line up with the rows.
  const blank = chosen.slice(0, request.limit).filter(({ text }) => !text.trim());
  if (blank.length > 0)
    request.onWarning?.(
      `Blank inputs, whose answers mean nothing: ${grouped(blank.length)}. The first is ${blank[0].id}.`,
    );

  async function* examples(): AsyncGenerator<Example> {
    for (const row of chosen) yield { ...row, ...(await request.inputFor(row.text, row.language, row)) };
  }
  return { holdout, count: chosen.length, examples: examples() };
}

/** Undefined unless the model was trained on two inputs a row, or the caller has named the second. */
async function readSeconds(path: string, request: DataRequest): ReturnType<typeof readSecondInputs> {
  const { columns, encoding } = request;
  const hints = request.model.reads?.text?.columns;
  if ((columns?.second ?? hints?.second) === undefined) return undefined;
  const seconds = await readSecondInputs(path, { columns, encoding, hints });
  if (seconds) return seconds;
  throw new UsageError(
    `The model reads two texts a row, and ${path} lacks its columns "${hints?.input}" and "${hints?.second}". Name them with --column input=NAME --column second=NAME.`,
  );
}

async function readRows(path: string, request: DataRequest): Promise<Omit<Pairs, "references"> & Partial<Pairs>> {
  const { answers, references, columns = {}, encoding, lists, onWarning } = request;
  const { columns: hints, reverse } = request.model.reads?.text ?? {};
  // A model that was reversed on a dataset has no table's columns to swap.
  const options: PairOptions = { columns, encoding, lists, onWarning, hints, reverse: reverse && hints !== undefined };
  if (answers === "required" || references !== undefined || (answers && (await hasReferences(path, options))))
    return readPairs(path, references, options);
  const side = await readSide(path, options.reverse ? "reference" : "input", options);
  const { ids, holdouts, languages, column } = side;
  return { inputs: lineUp(side, [])[0], ids, holdouts, languages, columns: { input: column } };
}
