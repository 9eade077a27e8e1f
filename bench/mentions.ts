// How many samples still mention their own function. The count reads the stored text with patterns of its own, and
// shares nothing with the mask. It errs towards counting: a local that is passed on looks like the function.
import { join } from "node:path";
import { grouped } from "../src/core/counting.js";
import { METADATA_FILE, type Metadata } from "../src/dataset/metadata.js";
import { readJsonLines } from "../src/dataset/text-files.js";
import { getLanguageCorpus, sources } from "./languages-corpus.js";
import { datasetFolder, measureMining } from "./measure.js";
import { heading } from "./report.js";
import type { Setup } from "./speed.js";

export async function mentions({ corpus }: Pick<Setup, "corpus">): Promise<void> {
  heading("The share of samples that mention their own function, and that hold its name at all\n");
  console.log("| Language | Samples | Mention, `declaration` | Mention, `recursive` | Name, `recursive` |");
  console.log("| --- | --: | --: | --: | --: |");
  for (const language of ["java", ...Object.keys(sources)]) {
    const folder = language === "java" ? corpus.benchmark : await getLanguageCorpus(language);
    const counts = [];
    for (const mask of ["declaration", "recursive"]) {
      await measureMining(folder, [`parser.languages=[${language}]`, "storage=tokens", `label.mask=${mask}`]);
      counts.push(await countMentions(datasetFolder, language));
    }
    const [{ mentioning: unmasked }, { samples, mentioning, naming }] = counts;
    const shares = [unmasked, mentioning, naming].map((amount) => `${((100 * amount) / samples).toFixed(2)}%`);
    console.log(`| \`${language}\` | ${grouped(samples)} | ${shares.join(" | ")} |`);
  }
}

/** For a dataset with the storage `tokens`, by any version of treemill. */
export async function countMentions(
  dataset: string,
  language: string,
  onName?: (metadata: Metadata, code: string, mention?: string) => void,
): Promise<Record<"samples" | "mentioning" | "naming", number>> {
  const folder = join(dataset, language, "data");
  const lines = readJsonLines<{ code: string }>(join(folder, "tokens.jsonl"));
  const counts = { samples: 0, mentioning: 0, naming: 0 };
  for await (const metadata of readJsonLines<Metadata>(join(folder, METADATA_FILE))) {
    const { code } = (await lines.next()).value as { code: string };
    counts.samples++;
    const name = `(?<![\\w$@])${escaped(metadata.name ?? "")}(?![\\w$?!])`;
    if (!/^[\w$]/.test(metadata.name ?? "") || !new RegExp(name.replace("@", ""), "u").test(code)) continue;
    counts.naming++;
    const mention = new RegExp(patterns(name, metadata, code, language).join("|"), "m").exec(code)?.[0];
    if (mention !== undefined) counts.mentioning++;
    onName?.(metadata, code, mention);
  }
  return counts;
}

const escaped = (text: string): string => text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");

function patterns(name: string, metadata: Metadata, code: string, language: string): string[] {
  const owner = escaped(metadata.enclosing?.name?.split("::").at(-1) ?? "this");
  const own = `(?<![\\w.>])(?:\\$?this|self|Self|cls|super(?:\\(\\))?|base|parent|static|crate|exports|${owner})`;
  // In these, a field may have a method's name.
  const hasFields = ["java", "php", "rs", "c"].includes(language);
  const isVariable =
    metadata.parameters?.some((parameter) => parameter.name === metadata.name) === true ||
    new RegExp(`${name}(?:, \\w+)* :?= `).test(code);
  const found = [
    `${own}(?:\\.|->)${name}${hasFields ? "\\(" : ""}`,
    `${own}::${name}`,
    `@${escaped(metadata.name ?? "")}\\.[gsd]`,
    `\\b[A-Z]\\w*\\.${name}\\(self[,)]`,
    `["']${name}["']`,
  ];
  if (/[a-z][A-Z]|[a-z]_[a-z]/.test(metadata.name ?? "")) found.push(`"(?:[\\w :]*[ :])?${name}[ :(][\\w :()%]*"`);
  if (language === "rb") found.push(`(?<![&:]):${name}`);
  if (isVariable) return found;
  found.push(`(?<![.>:]|\\.\\s+|(?<!return|await) (?<=\\w ))${name}\\((?![^()]*\\) *\\{)`);
  if (language !== "java" && language !== "php") found.push(`(?<=[(,] ?)${name}(?=[,)])`);
  return found;
}
