import type { Command } from "commander";
import { listParsers } from "../languages/parsers.js";
import { print, printJson } from "./output.js";

export function addParsers(program: Command): void {
  program
    .command("parsers")
    .description("list the pairs of a parser and a language, and whether each is ready")
    .option("--json", "print the result as JSON")
    .action(({ json }: { json?: boolean }) => {
      const pairs = listParsers();
      if (json) return printJson({ parsers: pairs });
      const row = (parser: string, language: string, state: string, version: string): string =>
        `${parser.padEnd(14)}${language.padEnd(10)}${state.padEnd(11)}${version}`;
      const rows = pairs.map((pair) =>
        row(pair.parser, pair.language, pair.ready ? "ready" : "not ready", pair.version),
      );
      const notices = new Set(pairs.flatMap(({ notice }) => notice ?? []));
      if (pairs.some(({ ready }) => !ready))
        notices.add("A parser that is not ready is set up at its first use, or by `treemill setup NAME`.");
      print([row("PARSER", "LANGUAGE", "STATE", "VERSION"), ...rows, ...notices].join("\n"));
    });
}
