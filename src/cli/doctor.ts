import { Option, type Command } from "commander";
import { grouped } from "../core/counting.js";
import { TreemillError } from "../core/errors.js";
import type { Machine } from "../doctor/machine.js";
import type { Trial } from "../doctor/trial.js";
import { backendChoices, type BackendChoice } from "../models/backends/registry.js";
import { print, printJson, say } from "./output.js";

interface DoctorFlags {
  readonly train?: boolean;
  readonly backend?: BackendChoice;
  readonly json?: boolean;
}

const row = (name: string, text: string): string => `${name.padEnd(17)}${text.replaceAll("\n", `\n${" ".repeat(17)}`)}`;

export function addDoctor(program: Command): void {
  const names = backendChoices.filter((name) => name !== "auto");
  program
    .command("doctor")
    .description("say what this machine has, and what would make treemill faster on it")
    .option("--train", "also check each backend's gradients against the CPU's, and time a few steps")
    .addOption(new Option("--backend <name>", "look only at this backend").choices(names))
    .option("--json", "print the result as JSON")
    .action(run);
}

async function run(flags: DoctorFlags): Promise<void> {
  const { describeMachine } = await import("../doctor/machine.js");
  const machine = await describeMachine(flags.backend && [flags.backend], say);
  if (!flags.json) print(describe(machine));
  const ready = machine.backends.flatMap(({ name, state }) => (state === "ready" ? name : []));
  const trials: Trial[] = [];
  if (flags.train && ready.length > 0) {
    say("Training small models for a few steps, on the functions of treemill's own source.");
    for await (const trial of (await import("../doctor/trial.js")).tryBackends(ready)) {
      trials.push(trial);
      if (!flags.json) print(row(trial.backend, `${trial.model.padEnd(13)}${describeTrial(trial)}`));
    }
  }
  if (flags.json) printJson({ ...machine, ...(flags.train && { trials }) });
  if (flags.backend && ready.length === 0) throw new TreemillError(`The backend ${flags.backend} is not ready.`);
  const failed = new Set(trials.flatMap(({ backend, problem }) => (problem ? backend : [])));
  if (failed.size > 0) throw new TreemillError(`Do not train on ${[...failed].join(" or ")}: it failed the check.`);
}

function describe({
  node,
  cpu,
  cores,
  memoryBytes,
  programs,
  cards,
  parsesNatively,
  backends,
  advice,
}: Machine): string {
  const ofCards = cards.map(({ name, memory, driver }) => `${name}, ${memory}, driver ${driver}`);
  return [
    row("Node.js", node),
    row("CPU", `${cpu}; cores: ${cores}; memory: ${(memoryBytes / 2 ** 30).toFixed(0)} GiB`),
    row("NVIDIA cards", ofCards.join("\n") || "none found"),
    row("C compiler", programs.compiler ?? "not found"),
    row("JDK", programs.jdk ?? "not found"),
    row("Maven", programs.maven ?? "not found"),
    row("Python", programs.python ?? "not found"),
    row("tree-sitter", parsesNatively ? "native" : "WebAssembly"),
    "",
    ...backends.map(({ name, state, detail }) => row(name, detail ? `${state}: ${detail}` : state)),
    "",
    advice ?? "There is nothing more to set up for speed.",
  ].join("\n");
}

function describeTrial({ reference, differences, samplesPerSecond, problem }: Trial): string {
  if (samplesPerSecond === null) return `FAILED: ${problem}`;
  const speed = `${grouped(Math.round(samplesPerSecond)).padStart(7)} samples/s`;
  if (!differences) return `${speed}; no other backend on the CPU to compare with`;
  const comparison = `gradients differ from ${reference}'s by ${differences.gradients.toExponential(0)}`;
  return `${speed}; ${comparison}${problem ? `. FAILED: ${problem}` : ", which is rounding"}`;
}
