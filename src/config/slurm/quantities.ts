// Times and sizes as people write them, and as sbatch reads them. Each function throws for a value that is unclear.

const MINUTES_IN: Readonly<Record<string, number>> = { d: 24 * 60, h: 60, m: 1 };
const SIZE_UNITS = ["K", "M", "G", "T"];
const SPAN = /(\d+(?:\.\d+)?) ?(d(?:ays?)?|h(?:ours?|rs?)?|m(?:in(?:ute)?s?)?) ?/g;

export function slurmTime(written: string): string {
  const text = written.trim().toLowerCase();
  if (/^(\d+:\d\d:\d\d|\d+-\d+(:\d\d){0,2})$/.test(text)) return text;
  if (text === "unlimited" || text === "infinite") return "UNLIMITED";
  if (/^\d+(\.\d+)?$/.test(text)) {
    // Tools that read YAML 1.1, such as PyYAML, turn 12:00:00 into 43200.
    throw new Error(`${text} has no unit. Write ${text}m, ${text}h, or "hours:minutes:seconds" in quotes.`);
  }
  const [, first, second] = /^(\d+):(\d\d)$/.exec(text) ?? [];
  if (first)
    throw new Error(
      `Slurm reads ${text} as minutes and seconds. Write ${text}:00 or 0:${first.padStart(2, "0")}:${second}.`,
    );
  const spans = [...text.matchAll(SPAN)];
  const minutes = Math.ceil(spans.reduce((sum, [, amount, unit]) => sum + Number(amount) * MINUTES_IN[unit[0]], 0));
  if (text.replace(SPAN, "") !== "" || minutes === 0)
    throw new Error(`expected a time such as 90m, 12h, 2d, 12:00:00 or 1-12:00:00, not ${JSON.stringify(written)}.`);
  return `${Math.floor(minutes / 60)}:${String(minutes % 60).padStart(2, "0")}:00`;
}

export function slurmMemory(written: string): string {
  const text = written.trim().toUpperCase();
  // To sbatch, 0 means all of the node's memory.
  if (text === "0") return text;
  if (/^\d+(\.\d+)?$/.test(text)) throw new Error(`${text} has no unit. Write ${text}G or ${text}M.`);
  const [, amount, unit] = /^(\d+(?:\.\d+)?) ?([KMGT])(?:I?B|I)?$/.exec(text) ?? [];
  if (!(Number(amount) > 0)) throw new Error(`expected a size such as 500M or 16G, not ${JSON.stringify(written)}.`);
  if (Number.isInteger(Number(amount))) return `${Number(amount)}${unit}`;
  return `${Math.ceil(Number(amount) * 1024 ** (SIZE_UNITS.indexOf(unit) - 1))}M`;
}

/** Undefined for none. */
export function slurmGpus(written: string): string | undefined {
  const [, type = "", count] = /^(?:gpu:)?([\w.-]+:)?(\d+)$/.exec(written.trim()) ?? [];
  if (!count)
    throw new Error(`expected a count, or a type and a count such as a100:1, not ${JSON.stringify(written)}.`);
  return Number(count) > 0 ? `${type}${Number(count)}` : undefined;
}
