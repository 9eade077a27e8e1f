// Invalid code that tree-sitter's grammars accept.
import { expect, test } from "vitest";
import { openParser } from "../../src/index.js";
import { mined } from "../support.js";

const problemsOf = async (language: string, text: string): Promise<string[]> =>
  (await (await openParser("tree_sitter", language)).parse(text)).problems.map(({ description }) => description);

test.each([
  ["py", "if a:\n  # only a comment\nb\n", "expected an indented block"],
  ["py", "a\n  b\n", "unexpected indentation"],
  ["py", "if a:\n    b\n  c\n", "unexpected indentation"],
  ["py", "if a:\n    b\n  else:\n    c\n", "unexpected indentation"],
  ["py", "@a\n  def f(): pass\n", "unexpected indentation"],
  ["py", "a =\nb\n", "the line before it is incomplete"],
  ["rb", "a\nend\n", 'unexpected "end"'],
])("in %s, %j is an error", async (language, text, description) => {
  expect(await problemsOf(language, text)).toEqual([description]);
});

test.each([
  ["py", 'if a: b; c\nelse:\n\td = \\\n1\n# note \\\n\te = """\n""" + (\n\t\t2)\n\f\nf\n'],
  ["rb", "a = <<A\nb #{<<B}\nc\nB\nA\n"],
  ["rb", "def end = a.end + b(end: 1)\nalias end stop\n"],
])("in %s, %j is none", async (language, text) => {
  expect(await problemsOf(language, text)).toEqual([]);
});

test("Python's unindented body is a syntax error, and not a blank function", async () => {
  const { counts, skipped, labels } = await mined({ "a.py": "def broken(n):\nreturn n\ndef sound():\n  return 1\n" });
  expect(skipped).toMatchObject([
    { reason: "partly parsed" },
    { id: "a.py:1:5", reason: "syntax error", message: expect.stringContaining("expected an indented block") },
  ]);
  expect([counts.samples.dropped, await labels()]).toEqual([{}, ["sound"]]);
});
