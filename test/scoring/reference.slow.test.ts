// Public data, against what the reference programs gave for it.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { audit, score } from "../../src/index.js";

const reference = process.env.TREEMILL_REFERENCE_DATA;
if (!reference) console.warn("Skipping the published scores: TREEMILL_REFERENCE_DATA is not set.");

describe.skipIf(!reference)("published scores", () => {
  test.each([
    ["bugfix-abstract", "test.codebert.output", "test.fixed", { "bleu-codexglue": "77.42", accuracy: "16.4" }],
    ["bugfix-abstract", "test.buggy", "test.fixed", { "bleu-codexglue": "78.06", accuracy: "0.00" }],
    [
      "codexglue/code-refinement",
      "predictions.txt",
      "references.txt",
      { "bleu-codexglue": "79.03", accuracy: "40.00" },
    ],
    [
      "codexglue/code-to-code-trans",
      "predictions.txt",
      "references.txt",
      { "bleu-codexglue": "61.08", accuracy: "50.00" },
    ],
    ["codexglue/text-to-code", "predictions.txt", "answers.json", { "bleu-codexglue": "16.68", accuracy: "17.00" }],
    ["codexglue/code-to-text", "predictions.txt", "reference.txt", { "bleu-summary": "9.554726" }],
    ["codexglue/Defect-detection", "predictions.txt", "test.jsonl", { accuracy: "60.00" }],
    ["codexglue/Clone-detection-POJ-104", "predictions.jsonl", "answers.jsonl", { "map-at-r": "58.33" }],
    ["codexglue/Clone-detection-POJ-104", "predictions.jsonl", "test.jsonl", { "map-at-r": "58.33" }],
    ["codexglue/NL-code-search-Adv", "predictions.jsonl", "test.jsonl", { mrr: "42.33" }],
    ["codexglue/Clone-detection-BigCloneBench", "predictions.txt", "answers.txt", { "binary-f1": "0.00" }],
  ])("%s: %s against %s", async (task, predictions, references, expected) => {
    const { metrics } = await score({
      metrics: Object.keys(expected),
      predictions: [join(reference, task, predictions)],
      references: join(reference, task, references),
    });
    for (const [name, digits] of Object.entries(expected))
      expect(metrics[name].toFixed(digits.split(".")[1].length)).toBe(digits);
  });

  test("CodeBLEU of CodeBERT's repairs", async () => {
    const [predictions, references] = ["codebert.output", "fixed"].map((name) =>
      join(reference, "bugfix-abstract", `test.${name}`),
    );
    const { runs } = await score({
      metrics: ["codebleu"],
      language: "java",
      predictions: [predictions, predictions],
      references,
    });
    const { dataFlow, ...others } = runs[0].parts.codebleu;
    expect(Object.values(others).map((part) => part.toFixed(2))).toEqual(["77.42", "77.63", "68.22"]);
    expect(Math.abs(dataFlow - 75.3)).toBeLessThan(1);
    expect(Math.abs(runs[0].metrics.codebleu - 74.64)).toBeLessThan(1 / 4);
    expect(runs[1].parts).toEqual(runs[0].parts);
  });

  test("the ceiling of CoNaLa, question by question", async () => {
    const file = (name) => join(reference, "conala", name);
    const { report, samples } = await audit({ train: file("conala-train.json"), test: file("conala-test.json") });
    expect([report.ceiling.score.toFixed(2), report.ceiling.zeros]).toEqual(["39.41", 44]);
    const expected = readFileSync(file("ceiling.jsonl"), "utf8").trim().split("\n").map(JSON.parse);
    expect(samples.map(({ best, ceiling }) => [best.train, ceiling / 100])).toEqual(
      expected.map((own) => [own.best_train_index, expect.closeTo(own.best_bleu, 5)]),
    );
  });
});
