import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { sources } from "../models/corpus.js";
import { modelCommand } from "../probe/support.js";
import { compressed, picky, quickModel, workbench } from "../study/support.js";
import { folder, treemill } from "../support.js";

const executablePath = spawnSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).stdout?.trim();

const code = (at) =>
  `int f${at}(int one, int alpha, int secret) { int beta = one; int gamma = leak(secret); return ${"alpha + beta + gamma + ".repeat(12)}1; }`;
const rows = [1, 2, 3].map((at) => `${JSON.stringify({ code: code(at), label: "yes" })}\n`).join("");

function written(...args) {
  const cwd = folder({ "rows.jsonl": rows });
  const { status, stderr } = treemill([...args, "-o", "out"], { cwd });
  expect(status, stderr).toBe(0);
  return join(cwd, "out");
}

const reports = {
  async study() {
    const bench = workbench(sources);
    const parsers = ["tree_sitter", { ...compressed, as: "tree_sitter_with_chains_compressed" }, picky];
    await bench.run({ parsers, models: [quickModel("treelstm")], seeds: [1] });
    return bench.outputDir;
  },
  audit: () => written("audit", "--train", "rows.jsonl", "--test", "rows.jsonl", "--predictions", "rows.jsonl"),
  reduce: () => written("reduce", "rows.jsonl", "--model-command", modelCommand("planted")),
  attack: () => written("attack", "rows.jsonl", "--task", "classification", "--model-command", modelCommand("votes")),
};

test.for(Object.keys(reports))("at 1,000 px, nothing on the %s page is cut off", async (name, { skip }) => {
  skip(!executablePath && !process.env.CI, "chromium is not installed");
  const url = pathToFileURL(join(await reports[name](), "report.html")).href;
  const browser = await chromium.launch({ executablePath });
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ offline: true, viewport: { width: 1000, height: 900 } });
  await page.goto(url);
  await page.locator("details").evaluateAll((all) => all.forEach((details) => (details.open = true)));
  const cutOff = await page
    .locator("html, .wide, .drawing")
    .evaluateAll((all) =>
      all.filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.textContent.slice(0, 80)),
    );
  expect(cutOff).toEqual([]);
  expect(await page.locator(".wide").count()).toBeGreaterThan(0);
  if (name !== "study") return;

  const histograms = await page.getByRole("img", { name: "The line is the median" }).locator("svg").all();
  const boxes = await Promise.all(histograms.map((svg) => svg.boundingBox()));
  expect(boxes.map(({ x, width }) => x + width <= 1000)).toEqual([true, true, true, true, true]);
  expect(boxes[4].y).toBeGreaterThan(boxes[0].y);
  expect(await histograms[4].textContent()).toMatch(/tree_sitter.*picky/);
});
