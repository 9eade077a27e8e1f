// Prints the CPU seconds that a parser written in JavaScript takes, from cold, to parse the files named in a list.
import { readFileSync } from "node:fs";
import * as antlr from "./bare-antlr.js";
import * as chevrotain from "./bare-chevrotain.js";

const [name, list] = process.argv.slice(2);
const before = process.cpuUsage();
const parse = await (name === "antlr" ? antlr : chevrotain).openBareParse();
for (const file of readFileSync(list, "utf8").trimEnd().split("\n")) {
  try {
    parse(readFileSync(file, "utf8"));
  } catch {
    // The time until a refusal counts all the same.
    console.error(`${name} refused ${file}`);
  }
}
const { user, system } = process.cpuUsage(before);
console.log((user + system) / 1e6);
