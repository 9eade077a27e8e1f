import { join } from "node:path";
import { expect, test } from "vitest";
import { score } from "../../src/index.js";
import { folder } from "../support.js";

const near = (value) => expect.closeTo(value, 5);
const files = {
  "answers.csv": "id,label\na,0\nb,1\nc,1\nd,1\ne,0\n",
  // In another order than the answers.
  "run.csv": "id,prediction,probabilities.1\ne,1,0.4\nd,1.0,0.8\nc,0,0.4\nb,0,0.4\na,1,0.1\n",
  "plain.csv": "id,prediction\na,0\nb,1\nc,1\nd,1\ne,0\n",
  "gap.csv": "id,prediction,probabilities.1\na,0,0.1\nb,1,\nc,1,1\nd,1,1\ne,0,0\n",
  "other.csv": "id,prediction,probabilities.bug\na,0,0\nb,1,1\nc,1,1\nd,1,1\ne,0,0\n",
};

function scored(metrics, ...runs) {
  const cwd = folder(files);
  return score({ metrics, references: join(cwd, "answers.csv"), predictions: runs.map((run) => join(cwd, run)) });
}

test("score gives scikit-learn's figures, with probabilities matched by id", async () => {
  const { metrics, runs } = await scored(["mcc", "pr-auc", "auc", "macro-f1"], "run.csv");
  expect(metrics).toEqual({
    mcc: near(-66.666667),
    "pr-auc": near(83.333333),
    auc: near(83.333333),
    "macro-f1": near(16.666667),
  });
  // Some resamples have one class, and so no area.
  expect(runs[0].intervals.auc).toEqual([50, 100]);
});

test("two runs are compared by MCC", async () => {
  const { comparisons } = await scored(["mcc"], "plain.csv", "run.csv");
  expect(comparisons[0].difference).toEqual(near(166.666667));
  expect(comparisons[0].wins).toBeGreaterThan(90);
});

test.each([
  ["plain.csv", "need probabilities, and"],
  ["gap.csv", '"probabilities.1" in row 2 is missing'],
  ["other.csv", 'has probabilities of "bug", but of no reference'],
])("pr-auc of %s is refused", async (run, message) => {
  await expect(scored(["pr-auc"], run)).rejects.toThrow(message);
});
