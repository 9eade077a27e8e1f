import { rm } from "node:fs/promises";
import { join } from "node:path";
import { spreadsheetText } from "../../dataset/text-files.js";
import { replaceFile } from "../../runtime/replace-file.js";
import { csvTables } from "./csv-tables.js";
import type { StudyReport } from "./types.js";

export async function writeReport(folder: string, report: StudyReport): Promise<void> {
  const { studyPage } = await import("./page.js");
  await replaceFile(join(folder, "report.json"), `${JSON.stringify(report, null, 2)}\n`);
  for (const [name, rows] of Object.entries(csvTables(report))) {
    const file = join(folder, "tables", name);
    await (rows.length > 0 ? replaceFile(file, await spreadsheetText(rows)) : rm(file, { force: true }));
  }
  await replaceFile(join(folder, "report.html"), await studyPage(report));
}
