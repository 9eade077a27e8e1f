import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { loadModel, train } from "../../src/index.js";
import { folder } from "../support.js";
import { cpuBackend } from "./backend-support.js";
import { classesIn, classOf, quick, workspace } from "./corpus.js";
import { evaluated, readJson } from "./trained.js";

describe("a model that copies", () => {
  // Each field has a name of its own, so none is worth a place in a vocabulary.
  const fields = (from, count) =>
    Array.from(
      { length: count },
      (_, at) => `Q${(from + at).toString(26).replace(/\d/g, (digit) => "qrstuvwxyz"[digit])}`,
    );

  test.each(["transformer", "code2seq", "treelstm", "seq2seq"])(
    "%s writes and scores a word that it has never seen",
    async (name) => {
      const files = {
        ...classesIn("train/a", fields(100, 60)),
        ...classesIn("val/b", fields(200, 4)),
        ...classesIn("test/c", ["Colour"]),
      };
      const { dataset, out } = await workspace(files, { compressBeforeSaving: true });
      await train(dataset, out, quick(name, { copy: true, epochs: 8, minWordCount: 5, learningRate: 0.01 }));
      expect(JSON.stringify(readJson(out, "vocabularies.json"))).not.toContain("colour");
      const { metrics, unseen } = await evaluated(out, dataset);
      expect([metrics.accuracy, unseen.unseenLabels]).toEqual([100, 0]);

      const model = await loadModel(out, { backend: cpuBackend });
      onTestFinished(() => model.close());
      const code = classOf("Flavour", ["set"]);
      const [own, other] = await model.predict([code, code], { beam: 3, targets: ["set|flavour", "set|colour"] });
      expect(own).toMatchObject({ prediction: "set|flavour", targetScore: expect.closeTo(own.score, 5) });
      expect(other.targetScore).toBe(0);
    },
  );

  test("repairs code with the names, case and spacing of its input", async () => {
    const pair = (name, at) => ({
      buggy: `if (${name} <= MAX_${at % 7}) go(${name});`,
      fixed: `if (${name} < MAX_${at % 7}) go(${name});`,
    });
    const table = (names) => names.map((name, at) => JSON.stringify(pair(name, at))).join("\n");
    const scratch = folder({ "train.jsonl": table(fields(1000, 200)), "val.jsonl": table(fields(2000, 8)) });
    const [data, validation, out] = ["train.jsonl", "val.jsonl", "model"].map((name) => join(scratch, name));
    const config = quick("transformer", { epochs: 8, minWordCount: 3, maxLabelWords: 20, learningRate: 0.01 });
    await train(data, out, config, { validation, columns: { input: "buggy", reference: "fixed" } });
    const model = await loadModel(out, { backend: cpuBackend });
    onTestFinished(() => model.close());
    const { buggy, fixed } = pair("Zebra", 3);
    const [{ prediction, attended }] = await model.predict([buggy], { attended: 100 });
    expect(prediction).toBe(fixed);
    expect(attended.map(({ word }) => word)).toContain("Zebra");
  });
});
