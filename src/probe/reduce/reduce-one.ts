import { grouped } from "../../core/counting.js";
import type { Reduction } from "../report/types.js";
import type { Code } from "../../transform/code.js";
import { contextOf, type CodeExample, type Probe } from "../probe.js";
import { deltaDebug } from "./delta-debugging.js";
import { InterestingnessTest, type TestOptions } from "./interestingness.js";
import { reduceBySyntax } from "./syntax-guided.js";
import { charactersOf, textOf, tokensOf, type Unit } from "./units.js";

export const algorithms = {
  syntax: reduceBySyntax,
  token: (code: Code, test: InterestingnessTest) => deltaDebug(tokensOf(code).units, test),
  char: (code: Code, test: InterestingnessTest) => deltaDebug(charactersOf(code.tree.text), test),
} satisfies Record<string, (code: Code, test: InterestingnessTest) => Promise<readonly Unit[]>>;

export const USUAL_BUDGET = 20_000;
const LONGEST_INPUT = 50_000;
const ROUGH_TOKEN = /[\p{L}\p{N}_$]+|\S/gu;

/** Undefined for one that is left out, and listed. */
export async function reduceOne(
  probe: Probe,
  own: CodeExample,
  algorithm: keyof typeof algorithms,
  options: TestOptions,
): Promise<Reduction | undefined> {
  const startTime = performance.now();
  if (own.text.length > LONGEST_INPUT)
    return void probe.leaveOut(own, "too large", `it has over ${grouped(LONGEST_INPUT)} characters`);
  const code = await probe.codeOf(own);
  if (!code) return undefined;
  const [reply] = await probe.ask([own]);
  if (!reply) return void probe.leaveOut(own, "no answer", "the model's parser refuses it");
  const test = new InterestingnessTest(code, reply.prediction, probe, options, contextOf(own));
  const units = await algorithms[algorithm](code, test);
  const reduced = textOf(units);
  const parsed = await probe.reader.tryRead(reduced, code.language);
  const left = parsed ? tokensOf(parsed).units.length : (reduced.match(ROUGH_TOKEN)?.length ?? 0);
  return {
    id: own.id,
    prediction: reply.prediction,
    original: own.text,
    reduced,
    tokens: { before: tokensOf(code).units.length, after: left },
    features: [...new Set(parsed ? featuresOf(parsed) : reduced.match(ROUGH_TOKEN))],
    kept: units.map(({ start, text }) => [start, start + text.length]),
    candidates: test.candidates,
    modelCalls: test.modelCalls + 1,
    seconds: (performance.now() - startTime) / 1000,
    outOfBudget: test.isOutOfBudget,
  };
}

/** Its tokens, but for what every function has: punctuation and a name. */
function featuresOf(code: Code): string[] {
  const { tree, syntax } = code;
  const name = code.functions.at(0)?.nameNode.index;
  return tokensOf(code).nodes.flatMap((node) =>
    node === name || syntax.isPunctuation(tree, node) ? [] : tree.textOf(node),
  );
}
