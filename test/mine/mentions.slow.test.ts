import { join } from "node:path";
import { expect, test } from "vitest";
import { attack, evaluate, mine, reduce } from "../../src/index.js";
import { folder, mined } from "../support.js";
import { describeMentions } from "./mention-cases.js";

describeMentions((parser) => parser !== "tree_sitter");

const files = {
  "acme/billing/Maths.java": "package acme.billing; class Maths { static int fact(int n) { return Maths.fact(n); } }",
  "acme/billing/tax/Rate.java": "package acme.billing.tax; class Rate { }",
};

test.each([
  ["function name", /fact/],
  ["file name", /Maths|Rate/],
  ["folder name", /acme|billing|tax/],
])("a model never sees the %s, whichever way the code reaches it", async (label, answer) => {
  const seen = [];
  const predict = async (inputs) => (seen.push(...inputs), inputs.map(() => ({ prediction: "a" })));
  const model = { description: "listener", predict };
  const [source, dataset] = [folder(files), join(folder(), "out")];
  await mine({ input: source, outputDir: dataset, label, numOfThreads: 1 });
  for (const run of [
    () => evaluate(model, dataset),
    () => evaluate(model, source, { label }),
    () => reduce(model, [source], { label, budget: 30 }),
    () => attack(model, dataset, { budget: 3 }),
  ]) {
    seen.length = 0;
    await run();
    expect(seen[0]).toContain("METHOD_NAME");
    // A reduction may delete the declaration, after which the name is no longer the sample's own.
    expect(seen.filter((input) => answer.test(input) && /METHOD_NAME *[({;]/.test(input))).toEqual([]);
  }
});

test("astminer's preset hides no file name or package", async () => {
  for (const label of ["file name", "folder name"]) {
    const { samples } = await mined(files, { preset: "astminer", label, storage: "tokens" });
    expect((await samples()).map(({ code }) => code)).toEqual(Object.values(files));
  }
});
