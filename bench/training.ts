// Training speed beside plain PyTorch versions of the same models, on the same data and cores.
import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { packageRoot } from "../src/core/package.js";
import { getDataset } from "./maven-datasets.js";
import { measure, median, repeat, scratch, stdoutFile } from "./measure.js";
import { check, heading, line, spread } from "./report.js";

export interface ModelSetup {
  readonly models?: readonly string[];
  readonly python: string;
}

interface Speed {
  /** Samples a second. */
  readonly perWall: number;
  readonly perCpu: number;
  /** Peak megabytes. */
  readonly memory: number;
  readonly runsOn: string;
}

const ROUNDS = 3;
const OWN_STEPS = { warmUp: 10, timed: 60 };

/** A step of the padded Code2Seq takes seconds, and the same time whatever its batch. */
const RIVALS: Record<string, { target: number; warmUp: number; timed: number; variants: Record<string, string[]> }> = {
  code2seq: { target: 2.5, warmUp: 2, timed: 6, variants: { padded: [] } },
  treelstm: { target: 0.7, warmUp: 10, timed: 60, variants: { "dense Adam": [], "sparse Adam": ["--sparse"] } },
};

// So that PyTorch keeps its freed memory, as our native backend does.
const KEEP_FREED_MEMORY = { GLIBC_TUNABLES: "glibc.malloc.mmap_max=0:glibc.malloc.trim_threshold=17179869184" };

async function speedOf(command: readonly string[], env?: Record<string, string>): Promise<Speed> {
  const { memory } = await measure(command, env);
  const { samples, wallSeconds, cpuSeconds, backend, torch } = JSON.parse(readFileSync(stdoutFile, "utf8"));
  return {
    perWall: samples / wallSeconds,
    perCpu: samples / cpuSeconds,
    memory,
    runsOn: backend ?? `PyTorch ${torch}`,
  };
}

function report(name: string, runs: readonly Speed[]): void {
  const [perWall, perCpu] = (["perWall", "perCpu"] as const).map((key) =>
    median(runs.map((run) => run[key])).toFixed(0),
  );
  const memory = Math.max(...runs.map((run) => run.memory)).toFixed(0);
  line(name, `${perWall} samples/s, ${perCpu} a CPU-second, ${memory} MB, ${runs[0].runsOn}`);
}

export async function training({ models = Object.keys(RIVALS), python }: ModelSetup): Promise<void> {
  // Compiled first, since tsx would add its own memory. Inside the package, it finds treemill by name.
  const ownScript = join(packageRoot, "out", "training-steps.js");
  buildSync({ entryPoints: [join(import.meta.dirname, "training-steps.ts")], format: "esm", outfile: ownScript });

  for (const model of models.filter((name) => name in RIVALS)) {
    const { target, warmUp, timed, variants } = RIVALS[model];
    const dataset = await getDataset(model);
    const own = [
      process.execPath,
      ownScript,
      model,
      dataset,
      join(scratch, "model"),
      OWN_STEPS.warmUp,
      OWN_STEPS.timed,
    ];
    const rival = [
      python,
      "-B",
      join(import.meta.dirname, "pytorch", "main.py"),
      "--model",
      model,
      "--dataset",
      dataset,
    ];
    const steps = ["--warm-up", warmUp, "--steps", timed, "--threads", availableParallelism()].map(String);

    heading(`Training ${model}, ${ROUNDS} rounds`);
    const flagsOfVariants = Object.values(variants);
    const rounds = await repeat(ROUNDS, async () => ({
      ours: await speedOf(own.map(String)),
      theirs: await repeat(flagsOfVariants.length, (at) =>
        speedOf([...rival, ...steps, ...flagsOfVariants[at]], KEEP_FREED_MEMORY),
      ),
    }));
    report(
      "treemill",
      rounds.map(({ ours }) => ours),
    );
    Object.keys(variants).forEach((name, at) =>
      report(
        `PyTorch, ${name}`,
        rounds.map(({ theirs }) => theirs[at]),
      ),
    );
    const ratios = rounds.map(({ ours, theirs }) => ours.perWall / Math.max(...theirs.map(({ perWall }) => perWall)));
    check("speed, over PyTorch's best", median(ratios), { atLeast: target }, spread(ratios));
    check("peak MB", Math.round(Math.max(...rounds.map(({ ours }) => ours.memory))), { atMost: 3000 });
  }
}
