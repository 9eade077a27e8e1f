import { describe, expect, test } from "vitest";
import { mined } from "../support.js";

const linesOf = async (files, config = {}) => (await mined(files, { storage: "tokens", ...config })).samples();

describe.each([false, true])("compression %s", (compressBeforeSaving) => {
  const java = `class A {
  /** Counts down. */
  int countDown(int/* countDown */n) { // to zero
    /* countDown
       again */
    int countDown = other.countDown("a, b");
    return countDown(n - 1);
  }
}`;

  test("the text hides what the tree hides", async () => {
    expect(await linesOf({ "A.java": java }, { compressBeforeSaving })).toMatchObject([
      {
        label: "count|down",
        writtenLabel: "countDown",
        code: 'int METHOD_NAME(int n) {\n  int countDown = other.countDown("a, b");\n  return METHOD_NAME(n - 1);\n}',
        tokens:
          "int METHOD_NAME ( int n ) { int count|down = other . count|down ( a|b ) ; return METHOD_NAME ( n - 1 ) ; }".split(
            " ",
          ),
      },
    ]);
  });

  test("a masked name that is all of a larger node leaves the rest of it", async () => {
    const files = { "A.java": "class A { int a() { f(((/* a */ a))); } }" };
    const [{ code }] = await linesOf(files, { compressBeforeSaving, label: { name: "function name", mask: "all" } });
    expect(code).toBe("int METHOD_NAME() { f((( METHOD_NAME))); }");
  });

  test("a docstring that is the label is cut out, though comments are kept", async () => {
    const files = { "a.py": 'def add(a):\n    """Adds one, safely.\n\n    More.\n    """\n    return a + 1  # kept\n' };
    const config = { compressBeforeSaving, label: "docstring", parser: { comments: "keep" } };
    const [{ writtenLabel, code, tokens }] = await linesOf(files, config);
    expect([writtenLabel, code]).toEqual(["Adds one, safely.", "def add(a):\n    return a + 1  # kept"]);
    expect(tokens.join(" ")).toBe("def add ( a ) : return a + 1 kept");
  });
});

test("asWritten keeps spellings, and a sample stays on one line", async () => {
  const { files } = await mined(
    { "A.java": 'class A { void f() { setX("a\u2028b", y || z); } }' },
    { storage: { name: "tokens", asWritten: true } },
  );
  const text = files["java/data/tokens.jsonl"];
  expect(text).not.toContain("\u2028");
  expect(JSON.parse(text).tokens.join(" ")).toBe('void METHOD_NAME ( ) { setX ( "a\u2028b" , y || z ) ; }');
});

test.each([
  ["keep", ["x = ( a + b ) * c ;", "x = a + b * c ;"]],
  ["drop", ["x = a + b * c", "x = a + b * c"]],
])("punctuation: %s", async (punctuation, expected) => {
  const files = { "one.js": "x = (a + b) * c;", "two.js": "x = a + b * c;" };
  const lines = await linesOf(files, { label: "file name", storage: { name: "tokens", punctuation } });
  expect(lines.map(({ tokens }) => tokens.join(" "))).toEqual(expected);
});
