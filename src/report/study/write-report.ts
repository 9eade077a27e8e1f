import { join } from "node:path";
import { replaceFile } from "../../runtime/replace-file.js";
import type { StudyReport } from "./types.js";

export async function writeReport(folder: string, report: StudyReport): Promise<void> {
  await replaceFile(join(folder, "report.json"), `${JSON.stringify(report, null, 2)}\n`);
}
