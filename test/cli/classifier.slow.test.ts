import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Random } from "../../src/core/random.js";
import { csv, folder, root, treemill } from "../support.js";

/** The functions of label 1 copy with no bound. */
function functions(count) {
  const random = new Random(1);
  const word = () => ["name", "path", "line", "key", "text", "host"][random.below(6)];
  return Array.from({ length: count }, (_, at) => {
    const [from, target] = [word(), Number(random.below(3) === 0)];
    const copy = target ? `strcpy(buffer, ${from});` : `strncpy(buffer, ${from}, sizeof buffer);`;
    return {
      func: `int use_${word()}(char *${from}) {\n  char buffer[${8 + at}];\n  ${copy}\n  return send(buffer);\n}`,
      target,
    };
  });
}

test("the docs' three commands go from a CSV of C functions to a classifier's scores", () => {
  const unsafe = "int one(char *key) { char buffer[9]; strcpy(buffer, key); return send(buffer); }";
  const safe = "int two(char *key) { char buffer[9]; strncpy(buffer, key, sizeof buffer); return send(buffer); }";
  const cwd = folder({
    "functions.csv": csv(functions(300)),
    "new.csv": csv([{ func: unsafe }, { func: safe }]),
    "bare.c": "strcpy(buffer, key);",
    "new.c": `#include <string.h>\n${unsafe}\n${safe}\n`,
  });
  const [, block] = /```sh\n(treemill mine functions.csv[^]*?)\n```/.exec(
    readFileSync(join(root, "docs/guides/training.md"), "utf8"),
  );
  const run = (command) => {
    const { status, stdout, stderr } = treemill(command.split(/ +/).slice(1), { cwd });
    expect(status, stderr).toBe(0);
    return stdout;
  };
  const outputs = block.replaceAll("\\\n", "").split("\n").map(run);
  expect(outputs).toHaveLength(3);
  expect(outputs[2]).toMatch(/^30 samples of out\/data \(test\)[^]*\ncode2vec +100.0/);

  // The model knows the table's columns, needs no labels, and cuts a file into functions.
  for (const source of ["new.csv", "new.c"]) {
    const { predictions } = JSON.parse(run(`treemill predict out/model ${source} --json`));
    expect(predictions.map(({ name, prediction }) => `${name} ${prediction}`)).toEqual(["one 1", "two 0"]);
  }
  expect(JSON.parse(run("treemill predict out/model bare.c --json")).predictions).toMatchObject([{ id: "bare.c" }]);
  expect(JSON.parse(run("treemill embed out/model new.csv --json")).vectors.map(({ id }) => id)).toEqual([
    "new.csv#1",
    "new.csv#2",
  ]);
  expect(JSON.parse(run("treemill evaluate out/model functions.csv --json"))).toMatchObject({
    samples: 300,
    metrics: { accuracy: 100 },
  });
});
