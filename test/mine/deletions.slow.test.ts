import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openParser } from "../../src/index.js";
import { languages } from "../../src/languages/registry.js";
import { sourceFilesIn } from "../../bench/languages-corpus.js";
import { deleteTokens } from "../../bench/deletions.js";
import { root } from "../support.js";

test.each(languages)(
  "in $title, no deleted token leaves a wrong function that passes for sound",
  async ({ name, heads }) => {
    const parser = await openParser("tree_sitter", name);
    const failures = [];
    let count = 0;
    for (const path of sourceFilesIn(join(root, name === "java" ? "examples/java" : "test/fixtures/languages"), name)) {
      const source = { path, text: readFileSync(path, "utf8") };
      const pick = (tokens) => tokens.filter(({ token }, at) => /^([{}]|end)$/.test(token) || at % 7 === 0);
      for await (const { token, offset, wrong, uncounted } of deleteTokens(parser, heads, source, pick)) {
        count++;
        if (wrong.length + uncounted.length > 0)
          failures.push(`${token} at ${offset}: ${wrong} / ${uncounted}`.replaceAll(root, ""));
      }
    }
    expect(failures).toEqual([]);
    expect(count).toBeGreaterThan(20);
  },
);
