import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { root } from "../support.js";

const LIMIT = 3;

// It stops itself in the middle of a parse, from another thread, since the parser may block this one.
const PROGRAM = `
  import { Worker } from "node:worker_threads";
  import { openParser } from ${JSON.stringify(pathToFileURL(join(root, "dist/index.js")).href)};
  const [name, language, options, piece] = JSON.parse(process.argv[1]);
  const parser = await openParser(name, language, options);
  const text = piece.repeat(name === "tree_sitter" ? 8000 : 500);
  await parser.parse(piece);
  const started = new Int32Array(new SharedArrayBuffer(4));
  const stopper = new Worker(\`
    const { parentPort, workerData } = require("node:worker_threads");
    parentPort.postMessage("ready");
    Atomics.wait(workerData, 0, 0);
    Atomics.wait(workerData, 0, 1, 5);
    require("node:fs").writeSync(1, "stopping ");
    process.kill(process.pid, "SIGSTOP");
  \`, { eval: true, workerData: started, execArgv: [] });
  await new Promise((resolve) => stopper.once("message", resolve));
  Atomics.store(started, 0, 1);
  Atomics.notify(started, 0);
  console.log((await parser.parse(text, ${LIMIT})).problems.length, "problems");
  await parser.close();
`;

const JAVA = "class A { int f(int a) { return a + 1; } }\n";

test.concurrent.skipIf(process.platform === "win32").for([
  ["tree_sitter", "java", {}, JAVA],
  ["tree_sitter", "java", { runtime: "wasm" }, JAVA],
  ["antlr", "java", {}, JAVA],
  ["chevrotain", "java", {}, JAVA],
  ["python_ast", "py", {}, "def f(a):\n    return a + 1\n"],
])("a pause longer than the limit loses no file under %s for %s, with %j", async (setup, { onTestFinished }) => {
  const child = spawn(process.execPath, ["--input-type=module", "-e", PROGRAM, JSON.stringify(setup)]);
  onTestFinished(() => void child.kill("SIGKILL"));
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (output += text));
  const closed = once(child, "close");
  await Promise.race([once(child.stdout, "data"), closed]);
  await setTimeout((LIMIT + 1) * 1000);
  child.kill("SIGCONT");
  await closed;
  expect(output).toBe("stopping 0 problems\n");
});
