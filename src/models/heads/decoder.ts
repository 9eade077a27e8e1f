// A recurrent layer that writes a label word by word, with the attention of "Effective Approaches to Attention-based Neural
// Machine Translation", by Luong, Pham and Manning. As in code2seq's paper, the attention is not fed to the next step,
// so in training all steps attend at once.
import { NameTable } from "../../core/name-table.js";
import type { Graph, Value } from "../nn/graph.js";
import { lstm, allHidden, type LstmState, type LstmStep, type Recurrence } from "../nn/lstm.js";
import type { Attention } from "../nn/memory.js";
import { matrix, table, type WeightSpecs } from "../nn/weight-specs.js";
import { subtokensOf } from "../words/bags.js";
import { UNKNOWN, type Vocabulary } from "../words/vocabulary.js";
import { beamSearch, type Hypothesis } from "./beam-search.js";
import { logsOfTargets, type Encoding, type Ranking, type Head, type SearchOptions } from "./head.js";

export interface DecoderOptions {
  readonly decoderSize: number;
  readonly labelEmbeddingSize: number;
  readonly decoderDropout: number;
  readonly maxLabelWords: number;
  readonly lengthPower?: number;
}

export class Decoder implements Head {
  readonly weights: WeightSpecs;
  /** The input before a label's first word, and the output after its last. */
  private readonly boundary: number;

  constructor(
    private readonly words: Vocabulary,
    private readonly memorySize: number,
    private readonly options: DecoderOptions,
    private readonly recurrence: Recurrence = lstm,
  ) {
    const { decoderSize, labelEmbeddingSize } = options;
    this.boundary = words.size;
    this.weights = {
      ...(memorySize !== decoderSize && { "decoder.start": matrix(memorySize, decoderSize) }),
      "decoder.words": table(words.size + 1, labelEmbeddingSize),
      ...recurrence.weights("decoder", labelEmbeddingSize, decoderSize),
      "decoder.query": matrix(decoderSize, memorySize),
      "decoder.combine": matrix(memorySize + decoderSize, decoderSize),
      "decoder.output": matrix(words.size + 1, decoderSize),
    };
  }

  async score(graph: Graph, encoding: Encoding, labels: readonly string[], shares: Float32Array): Promise<number[]> {
    const sequences = labels.map((label) => [
      this.boundary,
      ...subtokensOf(label, this.options.maxLabelWords).map((word) => this.words.idOf(word)),
      this.boundary,
    ]);
    // Each step has a row only for the labels that reach it.
    const inputs = new NameTable<number>();
    const steps: LstmStep[] = [];
    const [owners, targets]: number[][] = [[], []];
    for (let samples = [...labels.keys()], position = 0; ; position++) {
      const previous = [...samples.keys()].filter((row) => position + 1 < sequences[samples[row]].length);
      if (previous.length === 0) break;
      samples = previous.map((row) => samples[row]);
      const words = Int32Array.from(samples, (sample) => inputs.intern(sequences[sample][position]));
      steps.push({ inputs: words, previous: Int32Array.from(previous) });
      owners.push(...samples);
      targets.push(...samples.map((sample) => sequences[sample][position + 1]));
    }

    const hidden = allHidden(graph, this.advance(graph, this.start(graph, encoding), inputs, steps));
    const { features } = this.attend(graph, encoding, hidden, Int32Array.from(owners));
    const rowShares = Float32Array.from(owners, (sample) => shares[sample]);
    const picked = await graph.crossEntropy(features, "decoder.output", Int32Array.from(targets), rowShares);
    const logs = logsOfTargets(picked, rowShares);
    const sums = labels.map(() => 0);
    for (const [row, sample] of owners.entries()) {
      // Validation leaves out unknown words. Training has few, so their probability only falls and would hide all progress.
      if (targets[row] !== UNKNOWN || shares[sample] > 0) sums[sample] += logs[row];
    }
    return sums;
  }

  async rank(graph: Graph, encoding: Encoding, { top, beam, withAttention }: SearchOptions): Promise<Ranking[]> {
    let state = this.start(graph, encoding);
    const samples = state.hidden.tensor.shape[0];
    const { maxLabelWords: maxWords, lengthPower } = this.options;
    const freeAllBut = graph.mark();
    const found = await beamSearch({ samples, width: Math.max(top, beam), maxWords, lengthPower }, async (open) => {
      freeAllBut([state.hidden, state.cell]);
      const inputs = new NameTable<number>();
      const step = {
        inputs: Int32Array.from(open, ({ words }) => inputs.intern(words.at(-1) ?? this.boundary)),
        previous: Int32Array.from(open, ({ previous }) => previous),
      };
      [state] = this.advance(graph, state, inputs, [step]);
      const owners = Int32Array.from(open, ({ sample }) => sample);
      const { features, attention } = this.attend(graph, encoding, state.hidden, owners);
      const probabilities = await graph.probabilities(features, "decoder.output");
      return { probabilities, attention: withAttention ? await attention.weights() : undefined };
    });
    return found.map((hypotheses) => ({
      candidates: hypotheses.slice(0, top).map(({ words, logProbability }) => ({
        prediction: words.map((word) => this.words.wordOf(word)).join("|"),
        score: Math.exp(logProbability),
      })),
      attention: withAttention ? meanAttention(hypotheses[0]) : undefined,
    }));
  }

  vectors(_: Graph, { summary }: Encoding): Value {
    return summary as Value;
  }

  private start(graph: Graph, encoding: Encoding): LstmState {
    const summary = encoding.summary as Value;
    const fits = this.memorySize === this.options.decoderSize;
    const hidden = fits ? summary : graph.tanh(graph.linear(summary, "decoder.start"));
    return { hidden, cell: hidden };
  }

  private advance(graph: Graph, state: LstmState, inputs: NameTable<number>, steps: readonly LstmStep[]): LstmState[] {
    const embedded = graph.lookup("decoder.words", Int32Array.from(inputs.names));
    return this.recurrence.run(graph, "decoder", embedded, steps, state);
  }

  private attend(
    graph: Graph,
    { memory }: Encoding,
    hidden: Value,
    owners: Int32Array,
  ): { features: Value; attention: Attention } {
    const output = graph.dropout(hidden, this.options.decoderDropout);
    const attention = memory.attend(graph.linear(output, "decoder.query"), owners);
    const features = graph.tanh(graph.linear(graph.concat([attention.context, output], 1), "decoder.combine"));
    return { features, attention };
  }
}

function meanAttention({ attention }: Hypothesis): Float32Array {
  return attention[0].map((_, item) => attention.reduce((sum, weights) => sum + weights[item], 0) / attention.length);
}
