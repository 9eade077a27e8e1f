import { Random } from "../../src/core/random.js";
import { NetworkSpec, labelParts, fixedRandom } from "../../src/models/network-spec.js";
import { resolveTrainingConfig } from "../../src/models/resolve-config.js";
import { readFloats } from "../../src/models/nn/kernels.js";
import { Network } from "../../src/models/network.js";
import { architectures } from "../../src/models/registry.js";

export const modelNames = architectures.map(({ name }) => name);

/** Sizes that all differ, so that no two can be mixed up unnoticed. */
export const tinySizes = {
  code2seq: { embeddingSize: 5, pathSize: 4, decoderSize: 6, labelEmbeddingSize: 3 },
  treelstm: { embeddingSize: 5, hiddenSize: 4, decoderSize: 6, labelEmbeddingSize: 3 },
  code2vec: { embeddingSize: 3 },
  seq2seq: { embeddingSize: 5, encoderSize: 4, decoderSize: 6, labelEmbeddingSize: 3, lengthPower: 0 },
  attendgru: { embeddingSize: 5, encoderSize: 4, decoderSize: 6, labelEmbeddingSize: 3, lengthPower: 0 },
};

/** Each has contexts, a tree and tokens. One is large enough for a padding group of its own, and one is all but empty. */
export function randomSamples(count, seed = 1) {
  const random = new Random(seed);
  const words = (prefix, most, kinds) =>
    Array.from({ length: 1 + random.below(most) }, () => `${prefix}${random.below(kinds)}`);
  const token = () => words("w", 3, 8).join("|");
  const type = () => words("T", 2, 4).join("|");
  return Array.from({ length: count }, (_, at) => {
    const size = at === 1 ? 150 : at === 2 ? 0 : 2 + random.below(12);
    const contexts = Array.from({ length: size }, () => ({
      start: token(),
      path: words("T", 6, 4).concat(type()),
      end: token(),
    }));
    const ast = [];
    for (const open = []; ast.length < Math.max(size, 1);) {
      open.length = Math.min(open.length, 1 + random.below(7));
      open.at(-1)?.children.push(ast.length);
      ast.push({ token: token(), typeLabel: type(), children: [] });
      open.push(ast.at(-1));
    }
    return { label: words("n", 4, 5).join("|"), contexts, ast, tokens: contexts.map(({ start }) => start) };
  });
}

/** With vocabularies that lack one word each. `labelCount` pads that of the labels. */
export function specFor(model, options, samples, labelCount = 0) {
  const config = resolveTrainingConfig({ model, ...options });
  const architecture = architectures.find(({ name }) => name === model);
  const words = {};
  for (const sample of samples) {
    const own = { ...architecture.wordsOf(sample, config), labels: labelParts(sample.label, architecture, config) };
    for (const [name, found] of Object.entries(own)) words[name] = [...new Set([...(words[name] ?? []), ...found])];
  }
  for (const list of Object.values(words)) list.pop();
  while (words.labels.length < labelCount) words.labels.unshift(`filler${words.labels.length}`);
  return new NetworkSpec(architecture, { config, storage: { name: architecture.storages[0] }, words });
}

/** The loss, with dropout, and each weight's whole gradient. */
export async function lossAndGradients(spec, values, samples) {
  const network = new Network(spec, new Map([...values].map(([name, own]) => [name, own.slice()])));
  const weightOf = (label) => 1 + (label.length % 3);
  try {
    return await network.differentiate(
      spec.batch(samples, fixedRandom),
      weightOf,
      new Random(7),
      async (loss, update) => {
        const gradients = new Map();
        for (const [name, tensor] of update.dense) gradients.set(name, await readFloats(tensor));
        for (const [name, { rows, values: own }] of update.tables) {
          const { columns } = spec.weights[name];
          const whole = new Float32Array(values.get(name).length);
          rows.forEach((row, at) => whole.set(own.subarray(at * columns, (at + 1) * columns), row * columns));
          gradients.set(name, whole);
        }
        return { loss, gradients, norm: update.norm };
      },
    );
  } finally {
    network.dispose();
  }
}

export const dot = (one, other) => one.reduce((sum, value, at) => sum + value * other[at], 0);

/** The length of the difference, over the length of what is expected. */
export function relativeError(actual, expected) {
  const difference = Array.from(expected, (value, at) => actual[at] - value);
  return Math.sqrt(dot(difference, difference) / dot(expected, expected));
}
