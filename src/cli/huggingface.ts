import { once } from "node:events";
import type { Command } from "commander";
import spawn from "cross-spawn";

export function addHuggingFace(program: Command): void {
  program
    .command("huggingface")
    .description("serve a Hugging Face model, as the command of --model-command or --names-command")
    .argument("[arguments...]")
    .option("--python <program>", "a Python that has torch and transformers; by default the one on PATH")
    .helpOption(false)
    .allowUnknownOption()
    .action(async (given: string[], { python }: { python?: string }) => {
      const { adapterCommand } = await import("../models/huggingface/python.js");
      const { argv, env } = await adapterCommand(given, python);
      const child = spawn(argv[0], argv.slice(1), { stdio: "inherit", env: { ...process.env, ...env } });
      await once(child, "exit");
      process.exitCode = child.exitCode ?? 1;
    });
}
