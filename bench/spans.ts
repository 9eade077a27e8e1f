// Whether the stored code of real samples is right: each node's span, and for Python the snippet as a whole.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { grouped } from "../src/core/counting.js";
import { listParsers } from "../src/languages/parsers.js";
import { SampleMiner } from "../src/mine/sample-miner.js";
import { resolveSettings } from "../src/mine/settings/resolve.js";
import { getLanguageCorpus, sourceFilesIn } from "./languages-corpus.js";
import { datasetFolder, measureMining } from "./measure.js";
import { heading } from "./report.js";
import type { Setup } from "./speed.js";
import { wrongSpans } from "./wrong-spans.js";

const FILES_CHECKED = 100;
const SHOWN = 3;

export async function spans({ corpus }: Pick<Setup, "corpus">, parsers?: readonly string[]): Promise<void> {
  heading(`Nodes whose span in \`code\` is not their text, in up to ${FILES_CHECKED} files of each language\n`);
  console.log("| Language | Parser | Samples | Nodes | Wrong |\n| --- | --- | --: | --: | --: |");
  for (const { language, parser } of listParsers().filter(({ parser }) => parsers?.includes(parser) ?? true)) {
    const all = sourceFilesIn(language === "java" ? corpus.benchmark : await getLanguageCorpus(language), language);
    const miner = await SampleMiner.open(await resolveSettings({ parser }), language, {});
    let [samples, nodes] = [0, 0];
    const wrong: string[] = [];
    for (const file of all.filter((_, at) => at % Math.ceil(all.length / FILES_CHECKED) === 0)) {
      for (const result of await miner.mine({ file, path: file, project: null, language }, true)) {
        if (!("sample" in result)) continue;
        samples++;
        nodes += result.sample.tree.nodeCount;
        wrong.push(...wrongSpans(result.sample));
      }
    }
    await miner.close();
    console.log(`| \`${language}\` | \`${parser}\` | ${[samples, nodes, wrong.length].map(grouped).join(" | ")} |`);
    for (const problem of wrong.slice(0, SHOWN)) console.error(problem.slice(0, 400));
  }

  heading("Python samples that `ast.parse` refuses, or reads otherwise than in their file\n");
  const source = await getLanguageCorpus("py");
  await measureMining(source, ["storage=tokens", "label=none", "filters=[]"]);
  const script = join(import.meta.dirname, "check_snippets.py");
  console.log(execFileSync("python3", [script, source, join(datasetFolder, "py", "data")], { encoding: "utf8" }));
}
