// Small public models, by name.
import { spawnSync } from "node:child_process";
import { describe, expect, onTestFinished, test } from "vitest";
import { CommandModel } from "../../src/index.js";
import { dot } from "../models/support.js";
import { bin } from "../support.js";

const python = process.env.TREEMILL_TEST_PYTHON ?? "python3";
const isReady = process.env.CI || spawnSync(python, ["-c", "import torch, transformers"]).status === 0;
if (!isReady) console.warn(`Skipping the Hugging Face adapter: ${python} lacks torch or transformers.`);

function served(...args) {
  const model = new CommandModel([process.execPath, bin, "huggingface", "--python", python, ...args]);
  onTestFinished(() => model.close());
  return model;
}

describe.skipIf(!isReady)("the Hugging Face adapter", () => {
  test("generates, with a prefix and beams", async () => {
    const model = served("google-t5/t5-small", "--prefix", "translate English to German: ", "--beams", "2");
    const [house, other] = await model.predict(["The house is small.", "Thank you very much for this book."], {
      targets: ["Das Haus ist klein.", "Nein."],
    });
    expect(house.prediction).toBe("Das Haus ist klein.");
    expect(house.targetScore).toBeCloseTo(house.score, 4);
    expect(other.targetScore).toBeLessThan(other.score);
    expect((await model.embed(["int a;"]))[0]).toHaveLength(512);
    // Ranked by their mean over tokens, the other two would be long forms of address.
    const [{ candidates }] = await model.predict(["Hi"], { top: 3 });
    expect(candidates.map(({ prediction }) => prediction).sort()).toEqual(["Hallo", "Hallo!", "Hallo."]);
  });

  test("classifies, and refuses a task that the model was not trained for", async () => {
    const model = served("distilbert/distilbert-base-uncased-finetuned-sst-2-english");
    const [good, bad] = await model.predict(["a lovely method", "awful code ".repeat(1000)], {
      targets: ["NEGATIVE", "NEGATIVE"],
    });
    expect([good.prediction, bad.prediction]).toEqual(["POSITIVE", "NEGATIVE"]);
    expect(good.score + good.targetScore).toBeCloseTo(1, 5);
    await expect(model.fill(["<mask>"], 1)).rejects.toThrow("was not trained for fill");
  });

  test("fills masks far into a file, and gives vectors that do not depend on their batch", async () => {
    const model = served("distilbert/distilbert-base-uncased");
    const [{ candidates }] = await model.fill(
      [`${"// nothing\n".repeat(2000)} the capital of france is <mask>. i love <mask>.`],
      10,
    );
    expect(candidates.map(({ prediction }) => prediction)).toContain("paris");
    const [alone] = await model.embed(["int a;"]);
    const [padded, other] = await model.embed(["int  a;", "a much longer text about nothing at all"]);
    const cosine = (one) => dot(alone, one) / Math.sqrt(dot(alone, alone) * dot(one, one));
    expect(cosine(padded)).toBeCloseTo(1, 5);
    expect(cosine(other)).toBeLessThan(0.9);
  });
});
