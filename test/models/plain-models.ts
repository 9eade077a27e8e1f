// The models as their papers write them: a sample, a path and a node at a time, in doubles.
import { dot } from "./support.js";

const sigmoid = (x) => 1 / (1 + Math.exp(-x));
const plus = (...vectors) => vectors[0].map((_, at) => vectors.reduce((sum, vector) => sum + vector[at], 0));
const times = (one, other) => one.map((value, at) => value * other[at]);
const scaled = (vector, factor) => vector.map((value) => value * factor);
const zeros = (size) => new Array(size).fill(0);
const quarters = (vector, count = 4) =>
  Array.from({ length: count }, (_, at) =>
    vector.slice((at * vector.length) / count, ((at + 1) * vector.length) / count),
  );

function softmax(scores) {
  const exponentials = scores.map((score) => Math.exp(score));
  return scaled(exponentials, 1 / exponentials.reduce((sum, value) => sum + value));
}

function attend(query, memory) {
  const weights = softmax(memory.map((item) => dot(query, item)));
  return { weights, context: plus(...memory.map((item, at) => scaled(item, weights[at]))) };
}

export function plainModel({ weights, context: { vocabularies, options } }, values) {
  const row = (name, at) => [
    ...values.get(name).subarray(at * weights[name].columns, (at + 1) * weights[name].columns),
  ];
  const linear = (vector, name) => plus(...vector.map((value, at) => scaled(row(name, at), value)));
  const outputs = (vector, name) =>
    softmax(Array.from({ length: weights[name].rows }, (_, at) => dot(vector, row(name, at))));
  const embed = (name, word) => row(name, vocabularies[name].idOf(word));
  const embedParts = (name, text) => plus(...text.split("|").map((word) => embed(name, word)));

  function lstmStep(name, { hidden, cell }, input) {
    const gates = plus(linear(input, `${name}.input`), linear(hidden, `${name}.recurrent`), row(`${name}.bias`, 0));
    const [inputGate, outputGate, update, forgetGate] = quarters(gates);
    cell = plus(times(inputGate.map(sigmoid), update.map(Math.tanh)), times(forgetGate.map(sigmoid), cell));
    return { cell, hidden: times(outputGate.map(sigmoid), cell.map(Math.tanh)) };
  }

  function gruStep(name, { hidden }, input) {
    const fromInput = quarters(plus(linear(input, `${name}.input`), row(`${name}.bias`, 0)), 3);
    const fromHidden = quarters(linear(hidden, `${name}.recurrent`), 3);
    const [reset, keep] = [0, 1].map((gate) => plus(fromInput[gate], fromHidden[gate]).map(sigmoid));
    const fresh = plus(fromInput[2], times(reset, fromHidden[2])).map(Math.tanh);
    return { hidden: fresh.map((value, at) => (1 - keep[at]) * value + keep[at] * hidden[at]) };
  }

  const wordsIn = (tokens) => tokens.flatMap((token) => token.split("|")).slice(0, options.maxInputWords);
  function statesAlong(step, name, words) {
    let state = { hidden: zeros(options.encoderSize), cell: zeros(options.encoderSize) };
    return words.map((word) => (state = step(name, state, embed("words", word))).hidden);
  }

  function combine(start, path, end) {
    return plus(linear(start, "context.start"), linear(path, "context.path"), linear(end, "context.end")).map(
      Math.tanh,
    );
  }

  const encoders = {
    code2seq({ contexts }) {
      const rest = { hidden: zeros(options.pathSize), cell: zeros(options.pathSize) };
      const read = (name, path) =>
        path.reduce((state, type) => lstmStep(name, state, embedParts("types", type)), rest).hidden;
      const memory = contexts.map(({ start, path, end }) => {
        const both = [...read("forward", path), ...read("backward", path.toReversed())];
        return combine(embedParts("subtokens", start), both, embedParts("subtokens", end));
      });
      return { memory, summary: scaled(plus(...memory), 1 / memory.length) };
    },
    code2vec: ({ contexts }) => ({
      memory: contexts.map(({ start, path, end }) =>
        combine(embed("tokens", start), embed("paths", path.join(",")), embed("tokens", end)),
      ),
    }),
    seq2seq({ tokens }) {
      const forward = statesAlong(lstmStep, "forward", wordsIn(tokens));
      const backward = statesAlong(lstmStep, "backward", wordsIn(tokens).toReversed()).toReversed();
      return {
        memory: forward.map((own, at) => [...own, ...backward[at]]),
        summary: [...forward.at(-1), ...backward[0]],
      };
    },
    attendgru({ tokens }) {
      const memory = statesAlong(gruStep, "encoder", wordsIn(tokens));
      return { memory, summary: memory.at(-1) };
    },
    treelstm({ ast }) {
      const memory = [];
      const visit = (node) => {
        const children = ast[node].children.map(visit);
        const input = plus(embedParts("subtokens", ast[node].token), embedParts("types", ast[node].typeLabel));
        const own = quarters(plus(linear(input, "tree.input"), row("tree.bias", 0)));
        const sum = plus(zeros(options.hiddenSize), ...children.map(({ hidden }) => hidden));
        const [inputGate, outputGate, update] = quarters(linear(sum, "tree.children"), 3).map((gate, at) =>
          plus(gate, own[at]),
        );
        const kept = children.map(({ hidden, cell }) =>
          times(plus(own[3], linear(hidden, "tree.forget")).map(sigmoid), cell),
        );
        const cell = plus(times(inputGate.map(sigmoid), update.map(Math.tanh)), ...kept);
        memory[node] = times(outputGate.map(sigmoid), cell.map(Math.tanh));
        return { cell, hidden: memory[node] };
      };
      return { summary: visit(0).hidden, memory };
    },
  };

  /** The vector, and the label's log-probability and attention. */
  return (sample, label = sample.label) => {
    const { memory, summary } = encoders[options.name](sample);
    if ("classifier.output" in weights) {
      const { context, weights: attention } = attend(row("classifier.query", 0), memory);
      const vector = [...(summary ?? []), ...context];
      const id = vocabularies.labels.idOf(label);
      return { vector, attention, logProbability: id ? Math.log(outputs(vector, "classifier.output")[id - 1]) : null };
    }
    const boundary = vocabularies.labels.size;
    const words = label.split("|").map((word) => vocabularies.labels.idOf(word));
    const start = "decoder.start" in weights ? linear(summary, "decoder.start").map(Math.tanh) : summary;
    let state = { hidden: start, cell: start };
    let logProbability = 0;
    const attention = [];
    for (const [at, word] of [...words, boundary].entries()) {
      state = (options.name === "attendgru" ? gruStep : lstmStep)(
        "decoder",
        state,
        row("decoder.words", words[at - 1] ?? boundary),
      );
      const { context, weights: own } = attend(linear(state.hidden, "decoder.query"), memory);
      const features = linear([...context, ...state.hidden], "decoder.combine").map(Math.tanh);
      if (word !== 0) logProbability += Math.log(outputs(features, "decoder.output")[word]);
      if (at < words.length) attention.push(scaled(own, 1 / words.length));
    }
    return { vector: summary, attention: plus(...attention), logProbability };
  };
}
