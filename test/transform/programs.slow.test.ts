// Real compilers run each program before and after.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { transform } from "../../src/index.js";
import { transformations } from "../../src/transform/transformations.js";
import { folder, isInstalled, root } from "../support.js";

const run = (program, ...args) => execFileSync(program, args, { encoding: "utf8" });
const lacks = (program) => !process.env.CI && !isInstalled(program);
const tricky = join(root, "test", "fixtures", "Tricky.java");

// The sites changed and declined, so that declining everything cannot pass.
const counts = {
  "rename-variable": [31, 2],
  "rename-parameter": [18, 2],
  "rename-method": [12, 5],
  "insert-log": [20, 0],
  "insert-try-catch": [78, 0],
  "boolean-exchange": [4, 1],
  "loop-exchange": [10, 1],
  "switch-to-if": [6, 6],
  "reorder-condition": [22, 5],
  abstract: [61, 9],
};

describe.skipIf(lacks("javac"))("a Java program does the same", () => {
  const outputOf = (file) => run("java", "-XX:TieredStopAtLevel=1", file).replaceAll("log\n", "");
  let expected;
  beforeAll(() => void (expected = outputOf(tricky)));

  test.each(Object.entries(counts))("after %s at every site", async (kind, [changed, declined]) => {
    const out = folder();
    const { kinds } = await transform([tricky], out, { kinds: [kind], sites: "all" });
    expect(outputOf(join(out, "Tricky.java"))).toBe(expected);
    expect([kinds[0].changed, kinds[0].declined]).toEqual([changed, declined]);
  });

  test("after all kinds twice over, with CRLF", async () => {
    const [source, out] = [folder({ "Tricky.java": readFileSync(tricky, "utf8").replaceAll("\n", "\r\n") }), folder()];
    const names = transformations.map(({ name }) => name);
    await transform([source], out, { kinds: [...names, ...names], sites: "all" });
    expect(outputOf(join(out, "Tricky.java"))).toBe(expected);
    expect(readFileSync(join(out, "Tricky.java"), "utf8")).not.toMatch(/[^\r]\n/);
  });
});

const PYTHON = `import math
total = 5
def scale(value, factor=2, *rest, offset=0):
    total = value * factor + offset
    def bump():
        nonlocal total
        total += len(rest)
    bump()
    squares = [total for total in range(total)]
    return total, squares, f"{value=}"
def shared(amount):
    global total
    total += amount
    hidden = 1
    return locals()
class Box:
    def grow(self, by):
        self.by = by
        return self.half(by)
    def half(self, size):
        return math.floor(size / 2)
print(scale(1, factor=3), shared(1), total, Box().grow(5))
`;
const C = `#include <stdio.h>
#define SHOW(x) printf("%s %d\\n", #x, x)
#define TWICE (step * 2)
struct box { int size; };
static int size = 9;
static int apply(int (*fn)(int size), int value);
static int half(int size) { struct box box = { .size = size }; return box.size / 2; }
static int apply(int (*fn)(int size), int value) { { int value = 1; size += value; } return fn(value) + size; }
int main(void) {
  int step = 2, shown = 3;
  for (int size = 0; size < 2; size++) printf("%d\\n", apply(half, TWICE + size));
  SHOW(shown);
  return 0;
}
`;

test.for([
  ["python3", "a.py", PYTHON, [3, 3, 2], (file) => run("python3", file)],
  ["cc", "a.c", C, [2, 3, 2], (file) => (run("cc", "-Werror", file, "-o", `${file}.out`), run(`${file}.out`))],
])("under %s, a program does the same with other names", async ([program, name, text, changed, outputOf], { skip }) => {
  skip(lacks(program), `${program} is not installed`);
  const [source, out] = [folder({ [name]: text }), folder()];
  const { kinds } = await transform([source], out, {
    kinds: ["rename-variable", "rename-parameter", "rename-method"],
    sites: "all",
  });
  expect(outputOf(join(out, name))).toBe(outputOf(join(source, name)));
  expect(kinds.map((kind) => kind.changed)).toEqual(changed);
});
