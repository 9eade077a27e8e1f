import { describe, expect, test } from "vitest";
import { Random } from "../../src/core/random.js";
import { findMetric, labelText } from "../../src/index.js";
import { bestConstants } from "../../src/models/constant-answers.js";
import { describeVerdict } from "../../src/models/verdict-text.js";
import { judge } from "../../src/models/verdict.js";
import { labelAsText, textAsLabel } from "../../src/models/words/text.js";

const list = (count, itemAt) => Array.from({ length: count }, (_, at) => itemAt(at));
const names = list(200, (at) => (at % 20 === 0 ? "to|string" : `${at % 2 ? "get" : `do${at}`}|field${at}`));

describe("the best constant answer", () => {
  const always = (metric, answer, references) =>
    findMetric(metric).score(
      references.map(() => answer),
      references,
    );

  test("need not be any sample's label", () => {
    expect(bestConstants(names, false)).toMatchObject({ f1: "get", "f1-mean": "get", precision: "get", recall: "get" });
  });

  test.each([1, 2, 3, 4, 5])("has the F1 of the best of all sets of words, with seed %i", (seed) => {
    const random = new Random(seed);
    const words = [..."abcdefg"];
    const shares = words.map(() => 0.6 * random.fraction());
    const labels = list(400, (at) => [...words.filter((_, word) => random.fraction() < shares[word]), at].join("|"));
    const references = labels.map(labelText);
    const sets = list(2 ** words.length, (bits) => words.filter((_, word) => bits & (1 << word)).join(" "));
    const best = Math.max(...sets.map((answer) => always("f1", answer, references)));
    expect(always("f1", labelText(bestConstants(labels, false).f1), references)).toBe(best);
  });

  test.each(["bleu-conala", "bleu", "chrf"])("of texts has a better %s than any one of them", (metric) => {
    const forms = [(x) => `for item in sorted ( ${x} ) :`, (x) => `print ( len ( ${x} ) )`, (x) => `return not ${x}`];
    const texts = list(90, (at) => forms[at % 3](`${String.fromCharCode(0x4e00 + at)}`));
    const found = labelAsText(bestConstants(texts.map(textAsLabel), true)[metric]);
    const ofWhole = Math.max(...texts.map((text) => always(metric, text, texts)));
    expect(always(metric, found, texts)).toBeGreaterThanOrEqual(ofWhole);
  });
});

describe("the verdict on names", () => {
  const on = (answerAt) => judge({ references: names, predictions: list(200, answerAt) }, () => "get");

  test("nearly one answer is a collapse, even if it is ahead of the baseline", () => {
    const verdict = on((at) => (at < 16 ? names[at] : "get"));
    expect(verdict).toMatchObject({ isCollapsed: true, beatsBaseline: true });
    expect(describeVerdict(verdict, "them")).toBe('The model has collapsed: it answers "get" to 92% of them.');
  });

  test("varied answers that score less than a constant do not beat it", () => {
    expect(
      describeVerdict(
        on((at) => `get|other${at}`),
        "them",
      ),
    ).toBe('On them, the model does not beat the baseline: its f1 is 25.0, and always answering "get" has 33.3.');
  });

  test("a lead that other samples could reverse does not count", () => {
    const verdict = on((at) => (at < 30 ? `get|other${at}` : at < 35 ? names[at] : "get"));
    expect(verdict.score).toBeGreaterThan(verdict.baseline.score);
    expect(describeVerdict(verdict, "them")).toContain("does not beat the baseline by more than chance");
  });

  test("a model that is often right has no fault", () => {
    const verdict = on((at) => (at % 4 === 0 ? names[at] : "get"));
    expect(verdict).toMatchObject({ isCollapsed: false, beatsBaseline: true });
    expect(describeVerdict(verdict, "them")).toBeUndefined();
  });

  test("without training data there is no baseline, but a collapse shows", () => {
    const verdict = judge({ references: names, predictions: names.map(() => "get") });
    expect(verdict).toMatchObject({ isCollapsed: true, beatsBaseline: null, baseline: null });
  });
});

test.each([
  ["bleu-conala", (at) => `print(len(x${at}))`],
  ["chrf", (at) => `word${at}`],
])("right texts beat the baseline, by %s", (metric, textAt) => {
  const references = list(30, textAt).map(textAsLabel);
  const verdict = judge({ references, predictions: references, isText: true }, () => references[0]);
  expect(verdict).toMatchObject({ metric, isCollapsed: false, beatsBaseline: true, baseline: { label: textAt(0) } });
});

describe("the verdict on repairs", () => {
  const code = (at, sign, name = "size") =>
    `if (index${at} ${sign} list${at}.${name}()) return list${at}.get(index${at});`;
  const [buggy, fixed] = ["<=", "<"].map((sign) => list(100, (at) => code(at, sign)));
  const spoiled = (at) => code(at, "<=", "length");
  const constantFor = () => textAsLabel(fixed[0]);
  const on = (answerAt, inputs = buggy) =>
    judge(
      { references: fixed.map(textAsLabel), predictions: list(100, answerAt).map(textAsLabel), isText: true },
      constantFor,
      inputs.map(textAsLabel),
    );

  test.each([
    ["copies its input", (at) => buggy[at], false],
    ["spoils its input", spoiled, false],
    ["fixes one input, which may be chance", (at) => (at === 0 ? fixed[at] : spoiled(at)), false],
    ["fixes a tenth, and spoils the rest", (at) => (at < 10 ? fixed[at] : spoiled(at)), true],
    ["is never exact, but always closer", (at) => fixed[at].slice(0, -1), true],
  ])("a model that %s", (_, answerAt, isBeaten) => {
    const verdict = on(answerAt);
    expect(verdict).toMatchObject({ beatsBaseline: true, baseline: { label: fixed[0] } });
    expect(verdict.unchangedInput).toEqual({ score: findMetric("bleu-conala").score(buggy, fixed), isBeaten });
    expect(describeVerdict(verdict, "them")).toEqual(
      isBeaten ? undefined : expect.stringMatching(/^On them, the model is no better than its input left unchanged/),
    );
  });

  test("inputs that were right already are no credit to a model that copies them", () => {
    const inputs = list(100, (at) => (at < 30 ? fixed : buggy)[at]);
    expect(on((at) => inputs[at], inputs).unchangedInput.isBeaten).toBe(false);
  });

  test("an input that scores less than the constant is no rival", () => {
    const intents = list(100, (at) => `get item ${at} of a list`);
    expect(on(spoiled, intents)).not.toHaveProperty("unchangedInput");
  });
});

describe("the verdict on classes", () => {
  const on = (isPositive, answerAt) =>
    judge({
      classes: ["0", "1"],
      references: list(2000, (at) => String(Number(isPositive(at)))),
      predictions: list(2000, (at) => String(Number(answerAt(at)))),
    });
  const isRare = (at) => at % 200 === 0;

  test.each([
    ["is always right", isRare, false, true],
    ["finds a fifth, and answers 0 to 99.9%", (at) => at % 1000 === 0, false, true],
    ["finds all, and is less accurate than a constant", (at) => at % 50 === 0, false, true],
    ["always answers 0, and is right 99.5% of the time", () => false, true, false],
    ["always answers 1", () => true, true, false],
  ])("with one sample in 200 of class 1, a classifier that %s", (_, answerAt, isCollapsed, beatsBaseline) => {
    expect(on(isRare, answerAt)).toMatchObject({ metric: "mcc", isCollapsed, beatsBaseline });
  });

  test("guessing seldom beats the baseline, though its macro F1 always does", () => {
    const verdicts = list(100, (seed) => {
      const random = new Random(seed);
      return on(
        (at) => at % 2,
        () => random.below(2),
      );
    });
    expect(verdicts.filter(({ beatsBaseline }) => beatsBaseline).length).toBeLessThanOrEqual(10);
  });

  test("samples of one class cannot show a fault in answering it", () => {
    const never = () => false;
    expect(on(never, never)).toMatchObject({ isCollapsed: false, beatsBaseline: null });
  });
});
