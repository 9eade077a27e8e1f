import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { UsageError } from "../../core/errors.js";
import { checkIsFolder } from "../../dataset/run-folder.js";
import { replaceFile } from "../../runtime/replace-file.js";
import type { AuditedSample, AuditReport } from "./types.js";

export const AUDIT_FILES = { report: "report.json", samples: "samples.jsonl", page: "report.html" } as const;

/** An earlier audit is replaced, and nothing else is. */
export function checkAuditFolder(folder: string): void {
  checkIsFolder(folder);
  const taken = Object.values(AUDIT_FILES).filter((name) => existsSync(join(folder, name)));
  const isAudit =
    taken.includes(AUDIT_FILES.report) &&
    /^\s*\{\s*"audit"/.test(readFileSync(join(folder, AUDIT_FILES.report), "utf8"));
  if (taken.length > 0 && !isAudit)
    throw new UsageError(
      `${folder} holds no audit, but has ${taken.join(" and ")}, which one would write over. Choose another folder.`,
    );
}

export async function writeAudit(
  folder: string,
  report: AuditReport,
  samples: readonly AuditedSample[],
): Promise<void> {
  const { auditPage } = await import("./page.js");
  await replaceFile(join(folder, AUDIT_FILES.report), `${JSON.stringify(report, null, 2)}\n`);
  await replaceFile(
    join(folder, AUDIT_FILES.samples),
    samples.map((sample) => `${JSON.stringify(sample)}\n`),
  );
  await replaceFile(join(folder, AUDIT_FILES.page), await auditPage(report, samples));
}
