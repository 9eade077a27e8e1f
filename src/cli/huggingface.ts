import { once } from "node:events";
import { join } from "node:path";
import type { Command } from "commander";
import spawn from "cross-spawn";
import { TreemillError } from "../core/errors.js";
import { packageRoot } from "../core/package.js";
import { pythonProgram } from "../runtime/python.js";

export function addHuggingFace(program: Command): void {
  program
    .command("huggingface")
    .description("serve a Hugging Face model, as the command of --model-command or --names-command")
    .argument("[arguments...]")
    .option("--python <program>", "a Python that has torch and transformers; by default the one on PATH")
    .helpOption(false)
    .allowUnknownOption()
    .action(async (given: string[], { python = pythonProgram() }: { python?: string }) => {
      const child = spawn(python, [join(packageRoot, "adapters", "python", "huggingface.py"), ...given], {
        stdio: "inherit",
      });
      await once(child, "exit").catch((cause: unknown) => {
        throw new TreemillError(`${python} cannot be run. Name a Python with --python.`, { cause });
      });
      process.exitCode = child.exitCode ?? 1;
    });
}
