import { join } from "node:path";
import { Ajv } from "ajv";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { studySchema } from "../../src/study/study-json-schema.js";
import { configSchema, loadConfig, loadStudy } from "../../src/index.js";
import { inherit, sbatchOptions } from "../../src/runtime/slurm/resources.js";
import { examples, folder, mined } from "../support.js";

const fileWith = (text) => join(folder({ "c.yaml": `${text}\ninputDir: ${examples}\noutputDir: out\n` }), "c.yaml");
const mining = async (section) => (await loadConfig(fileWith(`slurm: { ${section} }`))).slurm;
const study = (section) => loadStudy(fileWith(`slurm: { ${section} }\nparsers: [tree_sitter]`));

test.each([
  ["time: 12:00:00", { time: "12:00:00" }],
  ["time: 2-12", { time: "2-12" }],
  ["time: 90m", { time: "1:30:00" }],
  ["time: 1.5 Days", { time: "36:00:00" }],
  ["time: 1h 5min", { time: "1:05:00" }],
  ["time: infinite", { time: "UNLIMITED" }],
  ["memory: 16GB", { mem: "16G" }],
  ["mem: 16 gib", { mem: "16G" }],
  ["memory: 1.5G", { mem: "1536M" }],
  ["memory: 0", { mem: "0" }],
  ["account: 4711, cpus-per-task: 4", { account: "4711", "cpus-per-task": "4" }],
  ["options: { --mail_type: [END, FAIL], mailUser: a@b }", { "mail-type": "END,FAIL", "mail-user": "a@b" }],
  ["options: { exclusive: yes, hold: false, nice: 0 }", { exclusive: true, nice: "0" }],
])("%s", async (section, expected) => {
  expect(sbatchOptions(await mining(section))).toEqual({ requeue: true, ...expected });
});

test.each(["requeue: no", "no-requeue: true"])("%s turns requeueing off", async (option) => {
  expect(sbatchOptions(await mining(`options: { ${option} }`))).toEqual({ "no-requeue": true });
});

test.each([
  ["time: 43200", /c.yaml:1:10: slurm.time: 43200 has no unit/],
  ["time: 12:30", /minutes and seconds. Write 12:30:00 or 0:12:30/],
  ["time: 2 weeks", /expected a time such as/],
  ["time: 1 month", /expected a time such as/],
  ["memory: 16", /16 has no unit. Write 16G or 16M/],
  ["merge: { memory: lots }", /slurm.merge.memory: expected a size/],
  ["memory: 1G, options: { mem-per-cpu: 1G }", /either this or the option mem-per-cpu/],
  ["shards: 0", /expected a whole number, 1 or more/],
  ["gpus: 1", /mining uses no GPU/],
  ['partition: "a\\nb"', /expected one line of text/],
  ['options: { comment: "a\\n#SBATCH --hold" }', /expected one line of text/],
  ["options: [--exclusive]", /expected options with values/],
  ["options: { C: avx2 }", /expected the long name/],
  ["options: { array: 0-3 }", /treemill makes the array/],
  ["options: { depend: singleton }", /treemill orders its jobs itself/],
  ["options: { mem: 1G }", /write it as "memory"/],
])("%s is refused", async (section, message) => {
  await expect(mining(section)).rejects.toThrow(message);
});

test("the merge job takes what it does not set from the shards", async () => {
  const slurm = await mining(
    "time: 1h, memory: 2G, options: { nice: 5, hold: true }, merge: { options: { mem-per-cpu: 9G, hold: no } }",
  );
  expect(sbatchOptions(inherit(slurm, slurm.merge))).toEqual({
    time: "1:00:00",
    "mem-per-cpu": "9G",
    nice: "5",
    requeue: true,
  });
});

test("only a study's training gets GPUs, and no parser's settings hold the section", async () => {
  const { slurm, parsers } = await study(
    "gpus: a100:2, options: { gres: tmp:5, mem-per-gpu: 9G }, mining: { partition: cpu }",
  );
  expect(sbatchOptions(slurm)).toEqual({ gres: "gpu:a100:2,tmp:5", "mem-per-gpu": "9G", requeue: true });
  expect(sbatchOptions(inherit(slurm, slurm.mining))).toEqual({ partition: "cpu", gres: "tmp:5", requeue: true });
  expect(parsers[0].config).not.toHaveProperty("slurm");
  await expect(study("shards: 4")).rejects.toThrow(/a study mines in one job/);
});

test("the section leaves no trace in a dataset", async () => {
  const { files, manifest } = await mined(examples, { slurm: { partition: "a-partition" } });
  expect(JSON.stringify(manifest)).not.toContain("a-partition");
  expect(files).toEqual((await mined(examples)).files);
});

test("the schemas for editors know the section", () => {
  const [isConfig, isStudy] = [configSchema(), studySchema()].map((schema) =>
    new Ajv({ strictTypes: false }).compile(schema),
  );
  expect(isConfig(parse("slurm: { shards: 4, setup: ls, options: { hold: true }, merge: { time: 1h } }"))).toBe(true);
  expect(isConfig(parse("slurm: { merge: { shards: 4 } }"))).toBe(false);
  expect(isStudy(parse("parsers: [jdt]\nslurm: { gpus: 1, mining: { cpus: 8 } }"))).toBe(true);
});
