// Prints the CPU seconds that the npm package `tree-sitter` takes to parse the files named in a JSON list. It is a
// process of its own because that package frees a tree only when it is collected.
import { readFileSync } from "node:fs";
import { requirePackage } from "../src/core/package.js";

const Parser = requirePackage("tree-sitter-runtime") as new () => {
  setLanguage(language: unknown): void;
  parse(text: string): unknown;
};
const parser = new Parser();
parser.setLanguage(requirePackage("tree-sitter-java"));

const files = JSON.parse(readFileSync(process.argv[2], "utf8")) as string[];
const texts = files.map((file) => readFileSync(file, "utf8"));
const before = process.cpuUsage();
for (const text of texts) parser.parse(text);
const { user, system } = process.cpuUsage(before);
console.log((user + system) / 1e6);
