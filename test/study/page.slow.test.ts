import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { parse } from "csv-parse/sync";
import { chromium } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { compressed, learnable, learner, picky, workbench } from "./support.js";

const executablePath = spawnSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).stdout?.trim();

const MARKUP = "</pre><script>document.title='run'</script><img src=x.png>&amp;";

test("the page shows everything in Chromium, offline, and source text stays text", async ({ skip }) => {
  skip(!executablePath && !process.env.CI, "chromium is not installed");
  const path = "train/a/<b>Odd&.java";
  const source = `String odd() { return "${MARKUP}"; }`;
  const bench = workbench({ ...learnable, [path]: `class Odd { ${source} }` });
  const { report } = await bench.run({
    parsers: ["tree_sitter", compressed, picky],
    models: [learner],
    seeds: [1, 2],
    jobs: 2,
    normalization: "raw",
    example: `${path}:1:20`,
  });

  const browser = await chromium.launch({ executablePath });
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ offline: true, viewport: { width: 1280, height: 900 } });
  const [requests, complaints] = [[], []];
  page.on("request", (request) => requests.push(request.url()));
  page.on("console", (message) => complaints.push(message.text()));
  const url = pathToFileURL(join(bench.outputDir, "report.html")).href;
  await page.goto(url);
  expect({ requests, complaints }).toEqual({ requests: [url], complaints: [] });

  expect(await page.locator("script, img").count()).toBe(0);
  expect(await page.locator("pre").first().innerText()).toBe(source);
  expect(await page.locator("#example + p code").first().innerText()).toBe(`${path}:1:20`);
  expect(await page.locator(".tree").first().innerText()).toContain("<script>");
  for (const [at, { size }] of report.example.trees.entries()) {
    expect(await page.locator(".tree").nth(at).locator("li").count()).toBe(size);
  }

  expect(await page.locator(".findings").innerText()).toContain(report.models[0].verdict);
  // The corpus has the class of `Size` in both training and test.
  expect(await page.locator(".warning").allInnerTexts()).toEqual([
    expect.stringContaining("picky shrinks the common set"),
    expect.stringContaining("trained on 15 of these 18 samples"),
  ]);
  const { mean, deviation } = report.models[0].parsers[1];
  expect(await page.locator("table").first().locator("tr").nth(2).innerText()).toContain(
    `${mean.f1.toFixed(1)} ± ${deviation.f1.toFixed(1)}`,
  );
  const heatMap = page.getByRole("img", { name: "How often the row beats" });
  expect(await heatMap.locator(".mark-rect path").count()).toBe(6);
  const firstCell = parseInt(await heatMap.locator(".role-mark text").first().textContent());
  expect(Math.abs(firstCell - report.models[0].pairs[0].wins)).toBeLessThanOrEqual(0.5);
  const bySize = page.getByRole("img", { name: "Score against tree size" });
  expect(await bySize.locator(".role-legend-label text").allTextContents()).toEqual(
    report.parsers.map(({ name }) => name),
  );
  const [whole, smaller] = await Promise.all(
    [0, 1].map((at) => bySize.locator(".mark-symbol.role-mark path").nth(at).boundingBox()),
  );
  expect(smaller.x).toBeLessThan(whole.x);
  const histograms = page.getByRole("img", { name: "The line is the median" });
  expect(await histograms.locator(".mark-rule.role-mark line").count()).toBe(3 * 5);
  expect((await histograms.locator(".mark-rect path").first().boundingBox()).height).toBeGreaterThan(0);
  expect(await page.locator("body").textContent()).not.toMatch(/NaN|undefined|\[object/);

  for (const width of [1280, 400]) {
    await page.setViewportSize({ width, height: 900 });
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(width);
  }
});

test("the tables have the report's figures, and no cell is a formula", async () => {
  const bench = workbench({ '=1+1;=2,"x".java': "class A { void set() { a(); } int get() { return 1; } }" });
  const { report } = await bench.run({ parsers: [compressed, picky] });
  const table = (name) => parse(bench.read("tables", name), { columns: true });
  expect(readdirSync(join(bench.outputDir, "tables"))).toEqual([
    "histograms.csv",
    "losses.csv",
    "parsers.csv",
    "tree-tests.csv",
    "trees.csv",
  ]);
  expect(await table("losses.csv")).toEqual([
    { parser: "picky", reason: "dropped: by label", count: "1", example: "'=1+1;'=2,\"x\".java:1:16" },
  ]);
  expect((await table("trees.csv"))[0]).toMatchObject({
    parser: "compressed",
    measure: "size",
    median: String(report.parsers[0].trees.size.median),
  });
  expect(JSON.parse(bench.read("report.json"))).toEqual(report);
});
