import { TreemillError } from "../core/errors.js";
import { mustUseGpu } from "../models/backends/gpu-request.js";
import { gpuBackends } from "../models/backends/registry.js";
import { usesBackend } from "../models/registry.js";
import type { OpenStudy } from "./open-study.js";
import { runTask } from "./run-task.js";
import { workLeft } from "./work-left.js";

/**
 * For a study that trains on this machine: finds a missing card before the mining. Each backend starts in a process of
 * its own, since one that has started holds on to the card.
 */
export async function checkGpus(opened: OpenStudy): Promise<void> {
  const { study, signal } = opened.context;
  const networks = study.models.filter(({ config }) => usesBackend(config));
  const problems: string[] = [];
  for (const backend of new Set(networks.map(({ config }) => config.backend))) {
    if (!(backend === "auto" ? await mustUseGpu() : gpuBackends.includes(backend))) continue;
    // A finished study opens on any machine.
    const { toTrain } = workLeft(opened);
    const models = networks.filter(
      ({ name, config }) => config.backend === backend && toTrain.some(({ model }) => model === name),
    );
    if (models.length === 0) continue;
    await runTask({ kind: "backend", backend }, { signal, onProgress: () => undefined }).catch((error: unknown) => {
      if (!(error instanceof TreemillError)) throw error;
      problems.push(`${models.map(({ name }) => `"${name}"`).join(" and ")} cannot train. ${error.message}`);
    });
  }
  if (problems.length > 0) throw new TreemillError([...problems, "The study has not started."].join("\n"));
}
