// What this machine has.
import { cpus, totalmem } from "node:os";
import { stripVTControlCharacters } from "node:util";
import { messageOf } from "../core/errors.js";
import { jdkProgram } from "../parsers/foreign/jvm-adapter.js";
import { treeSitterFlags } from "../parsers/tree-sitter/build-addon.js";
import { findAddon, treeSitterAddon } from "../parsers/tree-sitter/native-runtime.js";
import {
  backendNames,
  isInstalled,
  openBackend,
  otherLoadedTensorflow,
  prepareBackend,
  type BackendChoice,
} from "../models/backends/registry.js";
import { driverProblem } from "../models/backends/tfjs/card.js";
import { compilerCommand } from "../runtime/build-addon.js";
import { listCards, type Card } from "../runtime/cards.js";
import { usableCores } from "../runtime/cores.js";
import { buildAtFirstUse } from "../runtime/first-use.js";
import { pythonProgram } from "../runtime/python.js";
import { runProgram } from "../runtime/run-program.js";

export interface BackendState {
  readonly name: BackendChoice;
  readonly state: "ready" | "not installed" | "not tried" | "does not start";
  /** What it runs on, or why it does not start. */
  readonly detail: string | null;
  readonly isOnGpu: boolean;
}

export interface Machine {
  readonly node: string;
  readonly cpu: string;
  readonly cores: number;
  readonly memoryBytes: number;
  /** The first line of each one's version. Null where it does not run. */
  readonly programs: Readonly<Record<"compiler" | "jdk" | "maven" | "python", string | null>>;
  /** Those that nvidia-smi lists. Another vendor's shows under the backend `webgpu`. */
  readonly cards: readonly Card[];
  readonly parsesNatively: boolean;
  readonly backends: readonly BackendState[];
  /** What would make it faster. Null where nothing would. */
  readonly advice: string | null;
}

const PATIENCE = 20_000;

/** It first builds the addons, as mining and training would. */
export async function describeMachine(
  choices: readonly BackendChoice[] = backendNames,
  onNotice?: (message: string) => void,
): Promise<Machine> {
  await Promise.all([
    buildAtFirstUse(treeSitterAddon, treeSitterFlags, onNotice),
    prepareBackend("native", { onNotice }),
  ]);
  const [compiler, jdk, maven, python, cards] = await Promise.all([
    linesOf(...compilerCommand(), "--version"),
    linesOf(jdkProgram("javac"), "--version"),
    linesOf("mvn", "--batch-mode", "--quiet", "--version"),
    linesOf(pythonProgram(), "--version"),
    listCards(),
  ]);
  const backends: BackendState[] = [];
  for (const name of choices) backends.push(await stateOf(name));
  const found = {
    node: process.versions.node,
    cpu: cpus().at(0)?.model ?? process.arch,
    cores: usableCores(),
    memoryBytes: totalmem(),
    programs: {
      compiler: compiler.at(0) ?? null,
      jdk: jdk.at(0) ?? null,
      maven: maven.at(0) ?? null,
      python: python.at(0) ?? null,
    },
    cards,
    parsesNatively: findAddon() !== undefined,
    backends,
  };
  return { ...found, advice: adviceFor(found) };
}

async function linesOf(program: string, ...args: string[]): Promise<string[]> {
  const output = await runProgram(program, args, { ifMissing: "", timeout: PATIENCE }).catch(() => "");
  return stripVTControlCharacters(output)
    .split(/\r?\n/)
    .filter((line) => line.trim() !== "");
}

async function stateOf(name: BackendChoice): Promise<BackendState> {
  if (!isInstalled(name)) return { name, state: "not installed", detail: null, isOnGpu: false };
  const other = await otherLoadedTensorflow(name);
  if (other) {
    const detail = `it cannot share a process with ${other}. Run \`treemill doctor --backend ${name}\`.`;
    return { name, state: "not tried", detail, isOnGpu: false };
  }
  try {
    const { description, isOnGpu } = await openBackend(name);
    return { name, state: "ready", detail: description.replace(/^\S+ \((.*)\)$/, "$1"), isOnGpu };
  } catch (error) {
    const detail = messageOf(error).replace(/^The backend \S+ did not start\. /, "");
    return { name, state: "does not start", detail, isOnGpu: false };
  }
}

function adviceFor({ programs, cards, parsesNatively, backends }: Omit<Machine, "advice">): string | null {
  const hasGpu = backends.some(({ isOnGpu }) => isOnGpu);
  if (cards.length > 0 && !isInstalled("webgpu") && !hasGpu)
    return `\`treemill setup webgpu\` lets it train on the ${cards[0].name}.`;
  if (cards.length > 0 && !hasGpu && backends.some(({ name }) => name === "webgpu")) {
    const ofVulkan = "On Linux, webgpu needs a Vulkan loader and the card's Vulkan driver.";
    return `No backend uses the ${cards[0].name}. ${ofVulkan}\n${adviceOnCuda(cards[0])}`;
  }
  if (parsesNatively && isInstalled("native"))
    return hasGpu || isInstalled("webgpu")
      ? null
      : "If this machine has a GPU of any make, `treemill setup webgpu` lets it train there.";
  const command = "`treemill setup native` builds the addons that parse and train several times as fast.";
  return programs.compiler ? command : `Install a C compiler. Then ${command}`;
}

function adviceOnCuda(card: Card): string {
  const problem = driverProblem(card);
  if (problem) return `For tensorflow-gpu, ${problem}.`;
  return isInstalled("tensorflow-gpu")
    ? "`TF_CPP_MIN_LOG_LEVEL=0 treemill doctor --backend tensorflow-gpu` shows what TensorFlow finds."
    : "Without Vulkan, `treemill setup tensorflow-gpu` lets it train there through CUDA, on x86-64 Linux.";
}
