export function summarizeStudy(report: unknown): string {
  return String(report);
}
