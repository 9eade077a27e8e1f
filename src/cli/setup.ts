import { Option, type Command } from "commander";
import { messageOf } from "../core/errors.js";
import { components, findComponent } from "../parsers/setup.js";
import { setUpAddon } from "../parsers/tree-sitter/build-addon.js";
import { print, printJson, say, warn } from "./output.js";

export function addSetup(program: Command): void {
  program
    .command("setup")
    .description("build a component into the user's cache")
    .argument("<names...>", components.map(({ name, description }) => `${name}: ${description}`).join("; "))
    .option("--json", "print the result as JSON")
    .addOption(new Option("--at-install").hideHelp())
    .action(async (names: string[], flags: { json?: boolean; atInstall?: boolean }) => {
      if (flags.atInstall) return buildAtInstall();
      const paths: Record<string, string> = {};
      for (const component of names.map(findComponent)) {
        say(`Setting up ${component.name}`);
        paths[component.name] = await component.install();
        if (!flags.json) print(`${component.name} is ready: ${paths[component.name]}`);
      }
      if (flags.json) printJson({ paths });
    });
}

/** Builds into the package, since whoever installs may not be who runs it. An install must not fail for this. */
async function buildAtInstall(): Promise<void> {
  try {
    await setUpAddon("inPackage");
  } catch (error) {
    warn(`${messageOf(error)}\ntreemill will run on WebAssembly until \`treemill setup native\` succeeds.`);
  }
}
