import { NEWLINE } from "../../core/bytes.js";
import type { OptionValues } from "../../core/step.js";
import { EMPTY_TOKEN, NO_TOKEN } from "../../tree/tree.js";
import type { Sample } from "../sample.js";
import { concatenate, defineStorage, type StoredSample } from "../storage.js";
import { sampleCode } from "./tokens-code.js";

const TOKENS_FILE = "tokens.jsonl";
/** JSON allows these as they are, but Python's `splitlines` ends a line at each. */
const RARE_LINE_ENDS = /[\x85\u2028\u2029]/g;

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
      const { label, writtenLabel } = sample;
      const code = sampleCode(sample);
      const line = JSON.stringify({ label, writtenLabel, code, tokens: tokensOf(sample, options) });
      out.text(line.replace(RARE_LINE_ENDS, (end) => `\\u${end.charCodeAt(0).toString(16).padStart(4, "0")}`));
      out.byte(NEWLINE);
    },
  }),
  writer: (_, output) => concatenate(output, TOKENS_FILE),
  resumes: true,
  form: {
    field: "tokens",
    of: (sample, options) => ({ label: sample.label, tokens: tokensOf(sample, options) }),
  },
  keepsCode: true,
  lines: { file: TOKENS_FILE, decoder: () => (line) => JSON.parse(line) as StoredSample },
});

/** An inner node's token counts too, so that compression, which moves it to a leaf, changes nothing. */
function tokensOf(sample: Sample, { asWritten, punctuation }: OptionValues): string[] {
  const tree = punctuation === "keep" ? sample.punctuated() : sample.tree;
  const found: string[] = [];
  for (let node = 0; node < tree.nodeCount; node++) {
    if (tree.token[node] === NO_TOKEN) continue;
    const token = asWritten ? tree.tokenOf(node) : sample.tokens.text(sample.tokens.idOf(tree, node));
    if (token && (asWritten || token !== EMPTY_TOKEN)) found.push(token);
  }
  return found;
}
