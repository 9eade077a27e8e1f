import { beforeAll, expect, onTestFinished, test } from "vitest";
import { Random } from "../../src/core/random.js";
import { WordCounter } from "../../src/core/word-counter.js";
import { openBackend } from "../../src/index.js";
import { fixedRandom } from "../../src/models/network-spec.js";
import { Network } from "../../src/models/network.js";
import { Adam } from "../../src/models/nn/adam.js";
import { layOut } from "../../src/models/nn/layout.js";
import { initialValues } from "../../src/models/nn/weight-specs.js";
import { plainModel } from "./plain-models.js";
import { specFor, lossAndGradients, modelNames, randomSamples, relativeError, tinySizes } from "./support.js";

beforeAll(() => openBackend("wasm"));

const cases = modelNames.flatMap((model) => ["generation", "classification"].map((task) => [model, task]));
const everything = (top) => ({
  search: { top, beam: top, withAttention: true },
  withLikelihood: true,
  withVectors: true,
});

function open(model, options, samples) {
  const spec = specFor(model, { ...tinySizes[model], ...options }, samples);
  const values = initialValues(spec.weights, 3);
  const network = new Network(spec, values);
  onTestFinished(() => network.dispose());
  const ask = (some, questions) => network.run(spec.batch(some, fixedRandom), questions);
  return { spec, values, network, ask, plain: plainModel(spec, values) };
}

test.each(cases)("%s for %s computes what its plain form does", async (model, task) => {
  const samples = randomSamples(9).filter(({ contexts }) => contexts.length > 0);
  const { ask, plain } = open(model, { task }, samples);
  for (const [at, { vector, logProbability, ranking }] of (await ask(samples, everything(2))).entries()) {
    const expected = plain(samples[at]);
    expect(relativeError(vector, expected.vector)).toBeLessThan(1e-5);
    if (expected.logProbability === null) expect(logProbability).toBeNull();
    else expect(logProbability).toBeCloseTo(expected.logProbability, 4);
    const [first, second] = ranking.candidates.map(({ prediction }) => plain(samples[at], prediction));
    expect(Math.log(ranking.candidates[0].score)).toBeCloseTo(first.logProbability, 4);
    expect(Math.log(ranking.candidates[1].score)).toBeCloseTo(second.logProbability, 4);
    expect(relativeError(ranking.attention, first.attention)).toBeLessThan(1e-5);
  }
});

test.each(cases)("an answer of %s for %s does not depend on its batch", async (model, task) => {
  const samples = randomSamples(12);
  const { ask } = open(model, { task, ...(model.startsWith("code2") && { maxContexts: 100 }) }, samples);
  const together = await ask(samples, everything(3));
  for (const [at, sample] of samples.entries()) {
    const [alone] = await ask([sample], everything(3));
    const predictions = ({ ranking }) => ranking.candidates.map(({ prediction }) => prediction);
    expect(predictions(alone)).toEqual(predictions(together[at]));
    expect(alone.ranking.candidates[0].score).toBeCloseTo(together[at].ranking.candidates[0].score, 6);
    expect([...alone.places]).toEqual([...together[at].places]);
    alone.vector.forEach((value, column) => expect(value).toBeCloseTo(together[at].vector[column], 6));
  }
});

test("a beam as wide as there are labels ranks them all, and a beam of 1 is greedy", async () => {
  const samples = randomSamples(5).slice(3);
  const { ask, plain, spec } = open("code2seq", { maxLabelWords: 2 }, randomSamples(9));
  const words = spec.words.labels;
  const labels = [...words, ...words.flatMap((first) => words.map((second) => `${first}|${second}`))];
  const [wide, greedy] = [await ask(samples, everything(labels.length)), await ask(samples, everything(1))];
  for (const [at, sample] of samples.entries()) {
    const score = (label) => plain(sample, label).logProbability;
    const ranked = labels.toSorted((one, other) => score(other) - score(one));
    expect(wide[at].ranking.candidates.map(({ prediction }) => prediction)).toEqual(ranked);
    expect(greedy[at].ranking.candidates).toHaveLength(1);
    expect(labels).toContain(greedy[at].ranking.candidates[0].prediction);
  }
});

test("Adam takes the textbook's steps, and leaves the rows that a batch does not use", async () => {
  const all = randomSamples(9);
  const { spec, values, network } = open("code2vec", {}, all);
  const adam = new Adam(network.weights);
  onTestFinished(() => adam.dispose());
  const copy = (source, fill) => new Map([...source].map(([name, own]) => [name, Array.from(own, fill)]));
  const [expected, first, second] = [copy(values), copy(values, () => 0), copy(values, () => 0)];
  const [rate, weightOf] = [0.01, (label) => 1 + (label.length % 3)];

  for (const [at, samples] of [all.slice(3, 6), all.slice(5), all.slice(3, 5)].entries()) {
    const [step, scale] = [at + 1, at === 1 ? 0.5 : 1];
    const { gradients } = await lossAndGradients(spec, await network.weights.values(), samples);
    await network.differentiate(spec.batch(samples, fixedRandom), weightOf, new Random(7), (_, update) => {
      for (const [name, gradient] of gradients) {
        const usedRows = update.tables.get(name)?.rows;
        for (const [cell, value] of gradient.entries()) {
          if (usedRows && !usedRows.includes(Math.floor(cell / spec.weights[name].columns))) continue;
          const mean = (first.get(name)[cell] = 0.9 * first.get(name)[cell] + 0.1 * scale * value);
          const square = (second.get(name)[cell] = 0.999 * second.get(name)[cell] + 0.001 * (scale * value) ** 2);
          expected.get(name)[cell] -=
            (rate * mean) / (1 - 0.9 ** step) / (Math.sqrt(square / (1 - 0.999 ** step)) + 1e-8);
        }
      }
      adam.apply(update, step, rate, scale);
    });
  }
  for (const [name, own] of await network.weights.values())
    expect(relativeError(own, expected.get(name)), name).toBeLessThan(1e-4);
});

test("a layout gives each item a slot, and does not pad small samples to a large one", () => {
  const sizes = [3000, 210, 200, ...new Array(40).fill(30), ...new Array(21).fill(5)];
  const { starts, slots } = layOut(sizes);
  sizes.forEach((size, at) => expect(starts[at] + size).toBeLessThanOrEqual(starts[at + 1] ?? slots));
  expect(slots).toBeLessThan(1.2 * sizes.reduce((sum, size) => sum + size));
});

test("a word counter that is full forgets the rarest words", () => {
  const counter = new WordCounter(null, 4);
  for (let at = 0; at < 20; at++) for (const word of ["often", "often", `once${at}`, "less"]) counter.add(word);
  expect([...counter.commonest()].slice(0, 2)).toEqual([
    ["often", 40],
    ["less", 20],
  ]);
  expect(counter.commonest().size).toBeLessThanOrEqual(4);
});
