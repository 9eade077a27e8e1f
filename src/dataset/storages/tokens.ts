import { NEWLINE } from "../../core/bytes.js";
import type { OptionValues } from "../../core/step.js";
import type { Range } from "../../tree/positions.js";
import { EMPTY_TOKEN, NO_TOKEN, type Tree } from "../../tree/tree.js";
import { sampleCode } from "../code/sample-code.js";
import type { Sample } from "../sample.js";
import { concatenate, defineStorage, type StoredSample } from "../storage.js";
import { jsonLine } from "./json-line.js";

const TOKENS_FILE = "tokens.jsonl";

export const tokens = defineStorage({
  name: "tokens",
  description: "Label, source text and tokens as JSON, one line per sample, for sequence models.",
  options: (z) => ({
    asWritten: z
      .boolean()
      .default(false)
      .describe("Keeps each token's spelling, neither normalized nor escaped, for a tokenizer of your own."),
    punctuation: z
      .enum(["keep", "drop"])
      .default("keep")
      .describe(
        "`keep` writes every delimiter, since a list has no tree to tell their places. `drop` writes only the tree's.",
      ),
  }),
  encoder: (options) => ({
    encode(sample, out) {
      const { id, label, writtenLabel } = sample;
      const code = sampleCode(sample);
      out.text(jsonLine({ id, label, writtenLabel, code, tokens: tokensOf(sample, treeOf(sample, options), options) }));
      out.byte(NEWLINE);
    },
  }),
  writer: (_, output) => concatenate(output, TOKENS_FILE),
  resumes: true,
  form: {
    field: "tokens",
    of(sample, options) {
      const [tree, nodes] = [treeOf(sample, options), [] as number[]];
      const rangesAt = (token: number): Range[] => [
        sample.lines.range(tree.start[nodes[token]], tree.end[nodes[token]]),
      ];
      return {
        label: sample.label,
        code: sampleCode(sample),
        tokens: tokensOf(sample, tree, options, nodes),
        rangesAt,
      };
    },
  },
  codeSinceFormat: 1,
  table: {
    file: TOKENS_FILE,
    features: () => ({ id: "string", label: "string", writtenLabel: "string", code: "string", tokens: ["string"] }),
  },
  lines: { file: TOKENS_FILE, decoder: () => sampleOf },
});

/** Its id comes with the metadata, as under every storage. */
function sampleOf(line: string): StoredSample {
  const { label, writtenLabel, code, tokens } = JSON.parse(line) as StoredSample;
  return { label, writtenLabel, code, tokens };
}

const treeOf = (sample: Sample, { punctuation }: OptionValues): Tree =>
  punctuation === "keep" ? sample.punctuated() : sample.tree;

/** An inner node's token counts too, so that compression, which moves it to a leaf, changes nothing. `nodes` gets each one's. */
function tokensOf(sample: Sample, tree: Tree, { asWritten }: OptionValues, nodes?: number[]): string[] {
  const found: string[] = [];
  for (let node = 0; node < tree.nodeCount; node++) {
    if (tree.token[node] === NO_TOKEN) continue;
    const token = asWritten ? tree.tokenOf(node) : sample.tokens.text(sample.tokens.idOf(tree, node));
    if (!token || (!asWritten && token === EMPTY_TOKEN)) continue;
    found.push(token);
    nodes?.push(node);
  }
  return found;
}
