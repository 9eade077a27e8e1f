// Times some steps of the real training loop of a checkout of treemill, and prints what bench/pytorch/main.py prints.
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [checkout, config, dataset, outputDir, warmUp, steps] = process.argv.slice(2);
const { train } = (await import(
  pathToFileURL(join(checkout, "dist", "index.js")).href
)) as typeof import("../src/index.js");
const stopper = new AbortController();
let start: { wall: number; cpu: NodeJS.CpuUsage; done: number } | undefined;
let step = 0;
let description = "";

await train(dataset, outputDir, JSON.parse(config) as object, {
  // A later round then need not count the words again.
  resume: true,
  signal: stopper.signal,
  onStart: (started) => (description = started.backend?.description ?? ""),
  onProgress({ phase, done, loss }) {
    if (phase !== "train" || loss === undefined) return;
    if (++step === Number(warmUp)) start = { wall: performance.now(), cpu: process.cpuUsage(), done };
    if (!start || step < Number(warmUp) + Number(steps)) return;
    const { user, system } = process.cpuUsage(start.cpu);
    const wallSeconds = (performance.now() - start.wall) / 1000;
    const cpuSeconds = (user + system) / 1e6;
    console.log(JSON.stringify({ backend: description, samples: done - start.done, wallSeconds, cpuSeconds }));
    stopper.abort();
  },
}).catch((error: unknown) => {
  if (!stopper.signal.aborted) throw error;
});
