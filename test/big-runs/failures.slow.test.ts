import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { stringify } from "yaml";
import { mine } from "../../src/index.js";
import { bin, folder, mined, root } from "../support.js";
import { datasetIn, inputKinds, MOST_STORAGES, plainDataset } from "./support.js";

test("a worker that dies stops the run, which goes on from there", async () => {
  const place = folder({
    "fatal.mjs": `
      import { existsSync } from "node:fs";
      export const fatal = {
        kind: "filter",
        name: "fatal",
        description: "Ends its thread on one file, while another file is there.",
        keep: ({ path }) => !(path === "p7/C501.java" && existsSync(new URL("armed", import.meta.url))) || process.exit(9),
      };`,
  });
  const config = {
    input: inputKinds.folder(600),
    plugins: [join(place, "fatal.mjs")],
    filters: ["fatal"],
    storage: "code2vec",
  };
  const expected = await plainDataset(config);
  const outputDir = folder();
  writeFileSync(join(place, "armed"), "");
  await expect(mine({ ...config, outputDir, numOfThreads: 1 }, { checkpointSeconds: 0 })).rejects.toThrow(
    /A worker died on a file from .*--resume/,
  );
  rmSync(join(place, "armed"));
  const done = [];
  await mine({ ...config, outputDir }, { resume: true, onProgress: ({ files }) => done.push(files) });
  expect(done[0]).toBeGreaterThan(0);
  expect(datasetIn(outputDir)).toEqual(expected);
});

describe.each(["simple", "fast"])("an adapter in the %s mode", (mode) => {
  const command = [process.execPath, join(root, "test/fixtures/adapters/words.mjs"), mode, "utf-16"];
  const config = { label: "file name", parser: { name: "foreign", mode, command, extensions: ["txt"] } };

  /** Mines three files, and kills the adapter each time that it comes to the second, up to `count` times. */
  async function killedUpTo(count) {
    const pidFile = join(folder(), "pid");
    const input = folder({ "a.txt": "one two", "b.txt": `wait ${pidFile} three`, "c.txt": "four five" });
    const expected = await mined(input, config);
    writeFileSync(pidFile, "");
    const run = mined(input, config);
    for (let kill = 1; kill <= count; kill++) {
      const pid = await vi.waitUntil(() => Number(readFileSync(pidFile, "utf8")), { timeout: 30_000 });
      if (kill === count) rmSync(pidFile);
      else writeFileSync(pidFile, "");
      process.kill(pid, "SIGKILL");
    }
    return [await run, expected];
  }

  test("that is killed is asked again, and the dataset is the same", async () => {
    const [{ files, manifest }, expected] = await killedUpTo(1);
    expect([files, manifest.reproducible]).toEqual([expected.files, true]);
  });

  test("that is killed twice on one file costs that file", async () => {
    const [{ skipped, counts }] = await killedUpTo(2);
    expect(skipped).toMatchObject([{ path: "b.txt", reason: "parser failed", message: "it was killed by SIGKILL" }]);
    expect(counts.samples.written).toBe(2);
  });
});

describe("on a small disk", () => {
  const unshare = ["--mount", ...(process.getuid?.() === 0 ? [] : ["--map-root-user"])];
  const canMount = () => spawnSync("unshare", [...unshare, "mount", "-t", "tmpfs", "none", folder()]).status === 0;

  // The disk grows by a step after each failure, so it fills in every stage of the run.
  const SCRIPT = `
    mount -t tmpfs -o size=4k none disk
    for ((size = STEP; size < 40 * STEP; size += STEP)); do
      mount -o remount,size=\${size}k disk
      "$@" --resume --checkpoint-seconds 0 >/dev/null 2>>errors && exec cp -r disk/out out
      echo $? >>statuses
    done
    exit 1`;

  test.for([
    ["a plain run", {}, 1500],
    ["a run that splits and packs", { split: "project", deduplicate: "exact", gzip: true }, 1200],
  ])("%s says that it is full, and goes on once there is room", async ([, own, step], { skip }) => {
    skip(!process.env.CI && !canMount(), "no mount namespace can be made");
    const config = { input: inputKinds.folder(600), storage: MOST_STORAGES, ...own };
    const cwd = folder({ "config.yaml": stringify(config), "disk/.keep": "" });
    const command = [process.execPath, bin, "mine", "config.yaml", "-o", "disk/out"];
    const env = { ...process.env, STEP: String(step) };
    const { status, stderr } = spawnSync("unshare", [...unshare, "bash", "-ec", SCRIPT, "bash", ...command], {
      cwd,
      env,
    });
    const [errors, statuses] = ["errors", "statuses"].map((name) => readFileSync(join(cwd, name), "utf8"));
    expect(status, `${stderr}${errors}`).toBe(0);
    expect(statuses).toMatch(/^(1\n){3,}$/);
    expect(new Set(errors.match(/^error: .*/gm))).toEqual(
      new Set([expect.stringMatching(/disk\/out cannot be written: no space left on device.*--resume/)]),
    );
    expect(errors).toMatch(/going on after/);
    expect(existsSync(join(cwd, "out/treemill-unfinished"))).toBe(false);
    expect(datasetIn(join(cwd, "out"))).toEqual(await plainDataset(config));
  });
});
