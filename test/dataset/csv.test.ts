import { expect, test } from "vitest";
import { spreadsheetText } from "../../src/dataset/text-files.js";
import { mined } from "../support.js";

test("a spreadsheet's cells are quoted only where they must be, and a missing one is empty", async () => {
  const rows = [
    { text: 'say "hi", twice', figure: -1.5, isBest: false, unused: undefined },
    { text: "get|name", figure: null, later: "a\r\nb" },
    { text: "", figure: 0, isBest: true },
  ];
  expect(await spreadsheetText(rows)).toBe(
    'text,figure,isBest,later\n"say ""hi"", twice",-1.5,false,\n"get|name",,,"a\r\nb"\n,0,true,\n',
  );
});

test.each([
  ["=1+1", "'=1+1"],
  ["\0=1+1", "'=1+1"],
  [" -x", "' -x"],
  ["a;@b", "a;'@b"],
  ["a\t+b", "a\t'+b"],
  ["a-b", "a-b"],
])("%j stays text in a spreadsheet", async (text, cell) => {
  expect(await spreadsheetText([{ text }])).toBe(`text\n${cell}\n`);
});

test("description.csv has a line a node and no quotes, also past the rows that are formatted at once", async () => {
  const source = `class A { void getName() { ${'f("a,b");'.repeat(3000)} } }`;
  const { files, samples } = await mined({ "A.java": source }, { storage: "dot AST" });
  const lines = files["java/description.csv"].split("\n");
  const [{ ast }] = await samples();
  expect(ast.length).toBeGreaterThan(10_000);
  expect([lines[0], lines.at(-1)]).toEqual(["dot_file,source_file,label,node_id,token,type", ""]);
  expect(lines.slice(1, -1)).toEqual(
    ast.map(({ token, typeLabel }, node) => `ast_0.dot,A.java,get|name,${node},${token},${typeLabel}`),
  );
});
