import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { openParser, splitFunctions } from "../../src/index.js";
import { isInstalled } from "../support.js";

const isSkipped = !isInstalled("python3") && !process.env.CI;
if (isSkipped) console.warn("Skipping srcml: python3 is not installed.");

describe.skipIf(isSkipped)("srcml finds a C function", () => {
  let parser;
  beforeAll(async () => {
    parser = await openParser("srcml", "c");
  });
  afterAll(() => parser?.close());

  test.each([
    ["copy_name(char *dst) { g(); }", "copy_name"],
    ["static f(a, b) char *b; { g(); }", "f"],
    ["static __printf(2, 3) int say(int a, ...) { g(); }", "say"],
  ])("%s", async (text, name) => {
    const { tree, problems } = await parser.parse(`int before;\n${text}\nint after(void) { h(); }\n`);
    expect(problems).toEqual([]);
    expect(splitFunctions(tree, parser.syntax).map((info) => [info.name, info.node.text])).toEqual([
      [name, text],
      ["after", "int after(void) { h(); }"],
    ]);
  });
});
