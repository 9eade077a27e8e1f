// The command of the folder that `npm run bench -- gpu --pack` writes.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { Command } from "commander";
import { packageRoot } from "../../src/core/package.js";
import { MANIFEST_FILE } from "../../src/dataset/manifest.js";
import { runProgram } from "../../src/runtime/run-program.js";
import { treemill } from "../measure.js";
import { gpu, withGpuOptions, type GpuFlags } from "./section.js";

const flags = withGpuOptions(new Command("run"))
  .option("--models <names>", "with commas between; by default, all")
  .option("--python <program>", "a Python with PyTorch for CUDA", "python3")
  .parse()
  .opts<GpuFlags>();

const dataset = flags.dataset ?? join(packageRoot, "dataset");
if (!existsSync(join(dataset, MANIFEST_FILE))) {
  const [config, corpus] = [join(packageRoot, "bench", "configs", "naming.yaml"), join(packageRoot, "corpus")];
  await runProgram(treemill[0], [treemill[1], "mine", config, corpus, "-o", dataset], { ifMissing: "" });
}
await gpu(flags, dataset, join(packageRoot, "bench", "training-steps.js"));
