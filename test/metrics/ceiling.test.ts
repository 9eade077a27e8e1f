import fc from "fast-check";
import { expect, test } from "vitest";
import { bleuCeiling, findMetric } from "../../src/index.js";

const bleu = findMetric("bleu-conala");

test.each([2, 3, 6])(
  "with %i words, the ceiling for one reference or several is what comparing all pairs gives",
  (kinds) => {
    const word = fc.constantFrom(...["a", "(", "b", "c", ")", "d"].slice(0, kinds));
    const text = fc.array(word, { maxLength: 30, size: "max" }).map((words) => words.join(" "));
    const texts = (most) => fc.array(text, { minLength: 1, maxLength: most, size: "max" });
    fc.assert(
      fc.property(texts(80), fc.array(fc.oneof(text, texts(3)), { minLength: 1, maxLength: 6 }), (train, questions) => {
        const expected = questions.map((question) => {
          const scores = train.map((answer) => bleu.score([answer], [question]));
          const score = Math.max(...scores);
          return { answer: scores.indexOf(score), score };
        });
        expect(bleuCeiling(train, questions).picks).toEqual(expected);
      }),
      { seed: 8, numRuns: 100 },
    );
  },
);

test("an answer past the limit is refused", () => {
  expect(() => bleuCeiling(["a"], ["a ".repeat(70_000)])).toThrow("Test answer 1 has 70,000 tokens");
});
