// The output folder of an audit, a reduction or an attack.
import { ownPackage } from "../core/package.js";
import { writeOrKeep } from "../runtime/output/keep-unfinished.js";
import { Output, type FolderKind } from "../runtime/output/output.js";
import type { ReadPath } from "../runtime/output/paths.js";
import { jsonText, readHead } from "../runtime/output/whole-file.js";

export const PAGE_FILE = "report.html";
const [REPORT_FILE, SAMPLES_FILE] = ["report.json", "samples.jsonl"];

/** The first value of report.json, under the name of the experiment. */
export const reportVersion = { formatVersion: 1, treemill: ownPackage.version };
export type ReportVersion = typeof reportVersion;

export interface ReportedExperiment<Result> {
  readonly name: "audit" | "reduction" | "attack";
  readonly inputs: () => readonly ReadPath[];
  /** It calls `addSample` with each result as it comes. */
  readonly run: (addSample: (sample: object) => void) => Promise<Result>;
  readonly page: (result: Result) => string | Promise<string>;
}

/** Runs the experiment, and writes its report if there is a folder. That replaces an earlier one of the same name. */
export async function withReport<Result extends { readonly report: object }>(
  folder: string | undefined,
  { name, inputs, run, page }: ReportedExperiment<Result>,
): Promise<Result> {
  if (folder === undefined) return run(() => undefined);
  const kind: FolderKind = {
    noun: `the report of ${name === "reduction" ? "a" : "an"} ${name}`,
    marker: REPORT_FILE,
    files: [SAMPLES_FILE, PAGE_FILE],
    keepsUnfinished: true,
    recognizes: (marker) =>
      new RegExp(`^\\{\\s*"${name}":\\s*\\{\\s*"formatVersion"`).test(readHead(marker).toString()),
  };
  const output = Output.folder(folder, kind, { inputs: inputs(), force: true });
  return writeOrKeep(output, SAMPLES_FILE, async () => {
    const result = await run((sample) => output.append(SAMPLES_FILE, sample));
    await output.stage(PAGE_FILE, await page(result));
    await output.stage(REPORT_FILE, jsonText(result.report));
    return result;
  });
}
