import { join } from "node:path";
import { expect, test } from "vitest";
import { show } from "../../src/index.js";
import { folder, mined, treemill } from "../support.js";

test("show takes a file's label without --function, and refuses it with one", () => {
  const cwd = folder({ "stacks/A.java": "package stacks; class A { void f() { } }" });
  const args = ["show", "stacks/A.java", "--set", "label=folder name"];
  expect(treemill(args, { cwd }).stdout).toMatch(/^# A.java {2}label: stacks\n/);
  const { status, stderr } = treemill([...args, "-f", "f"], { cwd });
  expect([status, stderr]).toEqual([2, expect.stringContaining('cannot give a function the label "folder name"')]);
});

test("show gives a function that mining skips as damaged", async () => {
  const files = { "A.java": "class A {\n  void f() {\n    if (a)\n      g();\n    }\n    h();\n  }\n}\n" };
  const { skipped } = await mined({ ...files, "B.java": "class B { int g() { return 1; } }" });
  expect(skipped).toContainEqual(expect.objectContaining({ id: "A.java:2:8", reason: "damaged" }));
  const [{ sample }] = await show(join(folder(files), "A.java"), { function: "f" });
  expect(sample.id).toBe("A.java:2:8");
});

test("show passes over a function that a macro names", async () => {
  const file = join(folder({ "a.cpp": "TEST(a, b) { g(); }\nint f() { return 1; }" }), "a.cpp");
  await expect(show(file, { function: 1 })).rejects.toThrow("has no function on line 1");
});
