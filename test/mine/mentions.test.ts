import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { show } from "../../src/index.js";
import { holdsWords } from "../../src/mine/copyable.js";
import { splitSubtokens } from "../../src/tree/normalization.js";
import { folder, mined } from "../support.js";
import { describeMentions } from "./mention-cases.js";

describeMentions((parser) => parser === "tree_sitter");

test("a string keeps its other words, and the samples whose label is still in their tokens are counted", async () => {
  const source = `class A {
    int findOne() { return log("findOne failed") + A.findOne(); }
    int size() { return inner.size(); }
    int getName() { return get(NAME); }
    int name() { /* name */ return rename(names); }
  }`;
  const { samples, manifest } = await mined({ "A.java": source }, { storage: "tokens" });
  const [{ tokens, code }] = await samples();
  expect(tokens).toContain("METHOD_NAME|failed");
  expect(code).toBe('int METHOD_NAME() { return log("METHOD_NAME failed") + A.METHOD_NAME(); }');
  expect(manifest.quality).toMatchObject({ samples: 4, withLabelInTokens: 2 });
});

test.each([
  [{}, "identifier"],
  [{ label: { name: "function name", mask: "declaration" } }, "identifier"],
  [{ preset: "astminer" }, "setter"],
])("with %j, a setter's mask has the type %s", async (config, type) => {
  const [{ sample }] = await show(join(folder({ "a.rb": "def name=(v)\n  @a = v\nend\n" }), "a.rb"), {
    function: "name=",
    config,
  });
  expect(sample.tree.root.leaves().find(({ token }) => token === "METHOD_NAME").type).toBe(type);
});

test.each([
  ["a.cpp", "struct A { operator bool() { return a; } A operator+(A b) { return b; } };", "operator|+"],
  ["a.cs", "class A { static implicit operator int(A a) => 1; static A operator +(A a) => a; }", "+"],
])("in %s, a conversion operator is dropped, since no mask could hide its label", async (name, source, other) => {
  const { counts, labels } = await mined({ [name]: source });
  expect([counts.samples.dropped, await labels()]).toEqual([{ "conversion operator": 1 }, [other]]);
});

test("the search for words agrees with splitting the text", () => {
  const text = fc.array(fc.constantFrom("a", "b", "A", "B", "é", "É", "1", "_", " "), { maxLength: 8 });
  const property = fc.property(text, text, (one, other) => {
    const [given, wanted] = [one.join(""), splitSubtokens(other.slice(0, 3).join(""))];
    const isHeld = wanted.length > 0 && ` ${splitSubtokens(given).join(" ")} `.includes(` ${wanted.join(" ")} `);
    expect(holdsWords(given, wanted)).toBe(isHeld);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});
