import { linkSync, readdirSync, readFileSync, rmSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { train, UsageError } from "../../src/index.js";
import { kindOf } from "../../src/models/registry.js";
import { contents, folder } from "../support.js";
import { quick, workspace } from "./corpus.js";

const tableOf = (words) => words.map((word) => `{"question": "${word} it", "answer": "${word}()"}\n`).join("");
const TABLE = tableOf(["sort", "open", "join", "close"]);
const pairs = (table = TABLE) => join(folder({ "pairs.jsonl": table }), "pairs.jsonl");
const configs = { retrieval: { model: "retrieval", vectors: "tfidf" }, seq2seq: quick("seq2seq", { epochs: 1 }) };
const weightsOf = (model) => readFileSync(join(model, "weights.safetensors"));

async function trained(name, data = pairs()) {
  const out = folder();
  await train(data, out, configs[name]);
  return out;
}

async function expectRefused(data, out, name, message, options = {}) {
  const before = contents(out);
  const error = await train(data, out, configs[name], { force: true, ...options }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UsageError);
  expect(error.message).toContain(message);
  expect(contents(out)).toEqual(before);
}

describe("--force", () => {
  const everyFile = Object.keys(configs).flatMap((name) =>
    ["model.json", ...kindOf({ name }).files].map((file) => [name, file]),
  );

  test.each(everyFile)("%s does not replace a user's own %s", async (name, file) => {
    await expectRefused(pairs(), folder({ [file]: "{}" }), name, `${file} is in the way`);
  });

  test("does not replace the training data, or the log beside it", async () => {
    const out = folder({ "examples.jsonl": TABLE, "log.jsonl": "mine" });
    await expectRefused(join(out, "examples.jsonl"), out, "retrieval", "examples.jsonl is in the way");
  });

  test.each(["checkpoint.safetensors", "log.jsonl", "curves.svg"])(
    "does not replace a user's %s in a model that was shared without one",
    async (file) => {
      const out = await trained("seq2seq");
      writeFileSync(join(out, file), "mine");
      await expectRefused(pairs(), out, "seq2seq", `${file} is in the way`);
    },
  );

  test("does not write through a link that has a model file's name", async () => {
    const [data, out] = [pairs(), folder()];
    symlinkSync(data, join(out, "examples.jsonl"));
    await expectRefused(data, out, "retrieval", "examples.jsonl is in the way");
  });

  test("does not replace a file of the earlier model that this run reads, under any name", async () => {
    const out = await trained("retrieval");
    const [own, elsewhere] = [join(out, "examples.jsonl"), folder()];
    linkSync(own, join(elsewhere, "hard.jsonl"));
    symlinkSync(own, join(elsewhere, "soft.jsonl"));
    for (const path of [own, join(elsewhere, "hard.jsonl"), join(elsewhere, "soft.jsonl")]) {
      await expectRefused(path, out, "retrieval", "overlaps the input");
      for (const key of ["references", "validation", "validationReferences", "configFile"])
        await expectRefused(pairs(), out, "retrieval", "overlaps the input", { [key]: path });
    }
  });

  test("replaces all of an earlier model of another kind, and nothing else", async () => {
    const out = await trained("seq2seq");
    writeFileSync(join(out, "notes.txt"), "mine");
    await train(pairs(), out, configs.retrieval, { force: true });
    expect(readdirSync(out).sort()).toEqual(["model.json", "notes.txt", ...kindOf({ name: "retrieval" }).files].sort());
    expect(contents(out)["notes.txt"]).toBe("mine");
  });

  test("is needed to write beside other files, which may include the training data", async () => {
    const out = folder({ "examples.jsonl": TABLE });
    const data = join(out, "examples.jsonl");
    for (const resume of [false, true])
      await expectRefused(data, out, "seq2seq", "is not empty", { force: false, resume });
    for (let run = 0; run < 2; run++) await train(data, out, configs.seq2seq, { force: true });
    expect(readFileSync(data, "utf8")).toBe(TABLE);
  });
});

test.each(Object.keys(configs))("a second run is refused while %s trains", async (name) => {
  const [data, out] = [pairs(), folder()];
  const others = [];
  const startAnother = () => others.push(train(data, out, configs.retrieval, { force: true }).catch(String));
  const first = train(data, out, configs[name], { onStart: startAnother });
  startAnother();
  await first;
  expect(await Promise.all(others)).toEqual(Array(2).fill(expect.stringContaining("Another run is writing")));
  expect(weightsOf(out)).toEqual(weightsOf(await trained(name, data)));
});

describe("--force --resume", () => {
  const both = { force: true, resume: true };

  test("starts where there is no run, and goes on where it can", async () => {
    const [data, out] = [pairs(), folder()];
    expect(await train(data, out, configs.seq2seq, both)).toMatchObject({ resumedAfter: null, newEpochs: 1 });
    expect(await train(data, out, { epochs: 2 }, both)).toMatchObject({ resumedAfter: 1, newEpochs: 1 });
  });

  test.each([
    ["seed was 0 and is 4", { config: { ...configs.seq2seq, seed: 4 } }],
    ['model was "seq2seq" and is "retrieval"', { config: configs.retrieval }],
    ["holds other samples", { table: tableOf(["sort", "open", "join"]) }],
    ["damaged", { damage: (out) => truncateSync(join(out, "checkpoint.safetensors"), 3000) }],
    ["damaged", { damage: (out) => rmSync(join(out, "checkpoint.safetensors")) }],
  ])("starts anew where it cannot: %s (%#)", async (cause, { config = configs.seq2seq, table, damage }) => {
    const [out, fresh, data] = [await trained("seq2seq"), folder(), pairs(table)];
    damage?.(out);
    const notices = [];
    const { resumedAfter } = await train(data, out, config, { ...both, onNotice: (notice) => notices.push(notice) });
    expect([resumedAfter, notices]).toEqual([
      null,
      [cause, "stays until the new one"].map((text) => expect.stringContaining(text)),
    ]);
    await train(data, fresh, config);
    expect(weightsOf(out)).toEqual(weightsOf(fresh));
  });
});

test("a model stays whole until the one that replaces it is trained, and that one resumes", async () => {
  const { dataset, scratch, out } = await workspace();
  await train(dataset, out, quick("code2vec"));
  const before = contents(out, []);

  const next = quick("code2vec", { seed: 7, epochs: 3 });
  const stopper = new AbortController();
  const options = { force: true, signal: stopper.signal, onEpoch: () => stopper.abort(new Error("stopped")) };
  await expect(train(dataset, out, next, options)).rejects.toThrow("stopped");
  expect(contents(out, [])).toMatchObject(before);

  expect((await train(dataset, out, {}, { resume: true })).newEpochs).toBe(2);
  await train(dataset, join(scratch, "whole"), next);
  expect(weightsOf(out).equals(weightsOf(join(scratch, "whole")))).toBe(true);
  expect(readdirSync(out).sort()).toEqual(readdirSync(join(scratch, "whole")).sort());
});
