import { join } from "node:path";
import { grouped } from "../src/core/counting.js";
import { METADATA_FILE, type Metadata } from "../src/dataset/metadata.js";
import { readJsonLines } from "../src/dataset/text-files.js";
import { runProgram } from "../src/runtime/run-program.js";
import { datasetFolder, measureMining } from "./measure.js";
import { check, heading, line } from "./report.js";
import type { Setup } from "./speed.js";

export async function compareWithJavac({ corpus }: Setup): Promise<void> {
  heading("Functions against javac's tree API, by name, its position, and the function's start and end");
  for (const [name, folder] of Object.entries({
    "the benchmark corpus": corpus.benchmark,
    "the whole JDK": corpus.whole,
  })) {
    const theirs = new Set(await listWithJavac(folder));
    const ours = new Set(await listWithTreemill(folder));
    const differences = [
      ...[...theirs].filter((entry) => !ours.has(entry)).map((entry) => `only javac: ${entry}`),
      ...[...ours].filter((entry) => !theirs.has(entry)).map((entry) => `only treemill: ${entry}`),
    ];
    line(name, `javac ${grouped(theirs.size)}, treemill ${grouped(ours.size)}`);
    check("  differences", differences.length, { atMost: 0 });
    for (const difference of differences.slice(0, 10)) console.log(`    ${difference}`);
  }
}

async function listWithJavac(folder: string): Promise<string[]> {
  const program = join(import.meta.dirname, "ListFunctions.java");
  const flags = ["-Xss64m", "-Dfile.encoding=UTF-8", "--add-exports=jdk.compiler/com.sun.tools.javac.tree=ALL-UNNAMED"];
  const output = await runProgram("java", [...flags, program, folder], { ifMissing: "Install a JDK, 17 or later." });
  return output.trimEnd().split("\n");
}

async function listWithTreemill(folder: string): Promise<string[]> {
  await measureMining(folder, [
    "leaveOut=[]",
    "filters=[]",
    "label.constructors=true",
    "storage.maxPathContextsPerEntity=1",
  ]);
  const entries: string[] = [];
  for await (const { id, name, isConstructor, range } of readJsonLines<Metadata>(
    join(datasetFolder, "java", "data", METADATA_FILE),
  )) {
    entries.push(
      `${id} ${isConstructor ? "<init>" : name} ${range.start.l}:${range.start.c} ${range.end.l}:${range.end.c}`,
    );
  }
  return entries;
}
