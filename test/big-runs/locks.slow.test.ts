import { readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { mine } from "../../src/index.js";
import { startHeartbeat } from "../../src/runtime/output/heartbeat.js";
import { ownIdentity } from "../../src/runtime/output/process-identity.js";
import { examples, folder } from "../support.js";
import { datasetIn, inputKinds, plainDataset, started } from "./support.js";

const LOCK = "treemill-unfinished/treemill-lock";
const ELSEWHERE = "1 node17 boot/pid 5";
const run = (outputDir, options = {}) => mine({ input: examples, outputDir }, { resume: true, ...options });

test("of several runs that start at once after a dead one, no two write", async () => {
  const { host, space } = ownIdentity();
  // This process has the id, but is not the one that had it.
  const out = folder({ [LOCK]: `${process.pid} ${host} ${space} 1` });
  const input = inputKinds.folder(1500);
  const runs = await Promise.all([0, 1, 2, 3].map(() => started(["mine", input, "-o", out, "--resume"])));
  const miners = runs.filter(({ stderr }) => stderr.includes("Mining"));
  expect(miners).toMatchObject([{ status: 0 }]);
  for (const { status, stderr } of runs) if (status !== 0) expect(stderr).toMatch(/Another run is writing/);
  expect(datasetIn(out)).toEqual(await plainDataset({ input }));
});

test("a run on another machine keeps its folder while its heart beats", async () => {
  const out = folder({ [LOCK]: ELSEWHERE });
  onTestFinished(startHeartbeat(join(out, LOCK)));
  await expect(run(out, { force: true })).rejects.toThrow(/Another run is writing/);
  expect(readFileSync(join(out, LOCK), "utf8")).toBe(ELSEWHERE);
});

test.each([
  ["just died is waited for", 0, [expect.stringMatching(/A run on node17 was writing here. Waiting/)]],
  ["is long dead is not waited for", 3600, []],
])("a run on another machine that %s", async (_, seconds, expected) => {
  const out = folder({ [LOCK]: ELSEWHERE });
  utimesSync(join(out, LOCK), 0, Date.now() / 1000 - seconds);
  const notices = [];
  await run(out, { onNotice: (notice) => notices.push(notice) });
  expect(notices).toEqual(expected);
  expect(datasetIn(out)).toEqual(await plainDataset({ input: examples }));
});

test("a run whose folder was taken over stops, and leaves it to the new owner", async () => {
  const out = folder();
  const onProgress = () => writeFileSync(join(out, LOCK), ELSEWHERE);
  await expect(run(out, { onProgress })).rejects.toThrow(/another run has taken it over/);
  expect(readFileSync(join(out, LOCK), "utf8")).toBe(ELSEWHERE);
});
