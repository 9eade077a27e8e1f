import { expect, test } from "vitest";
import { plotCurves } from "../../src/report/curves.js";

const options = { title: "A run", metricName: "f1" };
const texts = (svg) => [...svg.matchAll(/<text[^>]*>([^<]*)</g)].map(([, text]) => text);
const epochs = (count, lastBest) =>
  Array.from({ length: count }, (_, at) => ({
    epoch: at + 1,
    trainLoss: 5 / (at + 1),
    valLoss: 6 / (at + 1),
    score: 40 - Math.abs(at + 1 - lastBest) / 4,
    isBest: at < lastBest,
  }));

test.each([
  [1, 1],
  [3, 2],
  [100, 71],
])("plots %i epochs, and names the kept one", async (count, kept) => {
  const svg = await plotCurves(epochs(count, kept), options);
  expect(svg).toMatch(/^<svg xmlns="http:\/\/www.w3.org\/2000\/svg".*<\/svg>$/s);
  expect(texts(svg)).toEqual(
    expect.arrayContaining(["A run", "training", "validation", `Validation f1: 40.00 at epoch ${kept}, kept`]),
  );
  const lines = [...svg.matchAll(/class="mark-line[^>]*><path d="([^"]*)"/g)];
  expect(lines.map(([, path]) => path.split("L").length)).toEqual([count, count, count]);
});

test("leaves out a loss that is not finite", async () => {
  const records = epochs(3, 2);
  Object.assign(records[2], { trainLoss: NaN, valLoss: Infinity });
  expect(await plotCurves(records, options)).not.toMatch(/NaN|Infinity/);
});

test("a user's text stays text", async () => {
  const svg = await plotCurves(epochs(2, 1), { title: "<b>a & b</b>", metricName: "<i>'x\\" });
  expect(texts(svg)).toContain("&lt;b&gt;a &amp; b&lt;/b&gt;");
  expect(svg).not.toMatch(/<[bi]>/);
});
