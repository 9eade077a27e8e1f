import { rm } from "node:fs/promises";
import { join } from "node:path";
import { spreadsheetText } from "../../dataset/text-files.js";
import { jsonText, writeWhole } from "../../runtime/output/whole-file.js";
import { csvTables } from "./csv-tables.js";
import type { StudyReport } from "./types.js";

export async function writeReport(folder: string, report: StudyReport): Promise<void> {
  const { studyPage } = await import("./page.js");
  for (const [name, rows] of Object.entries(csvTables(report))) {
    const file = join(folder, "tables", name);
    await (rows.length > 0 ? writeWhole(file, await spreadsheetText(rows)) : rm(file, { force: true }));
  }
  await writeWhole(join(folder, "report.html"), await studyPage(report));
  // Last, since it shows that the report is whole.
  await writeWhole(join(folder, "report.json"), jsonText(report));
}
