// Times some steps of the real training loop, and prints what bench/pytorch/main.py prints.
import { train } from "treemill";

const [model, dataset, outputDir, warmUp, steps] = process.argv.slice(2);
const stopper = new AbortController();
let start: { wall: number; cpu: NodeJS.CpuUsage; done: number } | undefined;
let step = 0;
let description = "";

await train(
  dataset,
  outputDir,
  { model },
  {
    force: true,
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
  },
).catch((error: unknown) => {
  if (!stopper.signal.aborted) throw error;
});
