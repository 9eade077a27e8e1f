import { spawn } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { loadConfig, openParser } from "../../src/index.js";
import { bin, folder, isInstalled, mined, root } from "../support.js";

const adapter = join(root, "test/fixtures/adapters/words.mjs");
const words = (mode, unit = "utf-16") => ({
  name: "foreign",
  mode,
  columns: unit,
  command: [process.execPath, "--max-old-space-size=64", adapter, mode, unit],
  extensions: ["txt"],
});
const ofFiles = { label: "file name", storage: { name: "json AST", withRanges: true } };
const table = { functions: { file: { name: "word[0]", parameters: "word[-1]" } } };

async function open(mode) {
  const parser = await openParser("foreign", "txt", words(mode));
  onTestFinished(() => parser.close());
  return parser;
}

describe.each(["simple", "fast"])("the %s mode", (mode) => {
  test.each(["utf-16", "code points", "utf-8"])("turns positions in %s into UTF-16", async (unit) => {
    const files = { "a; $(touch x) 'é'.txt": "\ufeff\r\n😀é\tgetName 𝒳\r\n", "plain.txt": "one two" };
    const config = {
      parser: { ...words(mode, unit), table: { functions: { file: { name: "word[1]" } } } },
      filters: [],
      storage: ofFiles.storage,
    };
    const [first, second] = await (await mined(files, config)).samples();
    expect([first.label, first.metadata.id, second.metadata.id]).toEqual([
      "get|name",
      "a; $(touch x) 'é'.txt:2:5",
      "plain.txt:1:5",
    ]);
    expect(first.ast.slice(1).map(({ token, range }) => [token, range.start.c, range.end.c])).toEqual([
      ["é", 1, 4],
      ["METHOD_NAME", 5, 12],
      ["𝒳", 13, 15],
    ]);
  });

  test("a crash, a hang, rubbish or running out of memory costs one file each", async () => {
    const texts = ["fine", "crash", "fine", "hang", "fine", "rubbish", "fine", "memory", "fine"];
    const files = Object.fromEntries(texts.map((text, at) => [`${at}.txt`, `${text} file${at}`]));
    const { skipped, samples, manifest } = await mined(files, {
      ...ofFiles,
      parser: words(mode),
      limits: { maxParseSeconds: 5 },
    });
    expect(skipped.map(({ path, reason, message }) => `${path} ${reason}: ${message}`)).toEqual([
      "1.txt parser failed: it exited with status 3; its standard error ends: last words before crash",
      "3.txt too slow: it gave no answer in 5 s (limits.maxParseSeconds); its standard error ends: last words before hang",
      expect.stringMatching(/^5.txt parser failed: it printed "Warning: not JSON.*last words before rubbish/),
      expect.stringMatching(/^7.txt parser failed: it was killed by SIGABRT; its standard error ends/),
    ]);
    expect((await samples()).map(({ label, ast }) => `${label} ${ast[2].token}`)).toEqual(
      [0, 2, 4, 6, 8].map((at) => `${at}.txt file|${at}`),
    );
    expect(manifest.reproducible).toBe(false);
  });

  test("a program that is not there stops the run", async () => {
    const parser = { ...words(mode), command: ["no-such-parser"] };
    await expect(mined({ "a.txt": "a" }, { ...ofFiles, parser })).rejects.toThrow(
      /did not start: no-such-parser was not found/,
    );
  });

  test.each(["SIGINT", "SIGKILL"])("no child or grandchild outlives %s", async (signal) => {
    const cwd = folder();
    const record = join(cwd, "pids");
    const input = folder({ "a.txt": `hang ${record}` });
    const settings = [`parser=${JSON.stringify(words(mode))}`, "label=file name"].flatMap((setting) => [
      "--set",
      setting,
    ]);
    const child = spawn(process.execPath, [bin, "mine", input, "-o", "out", ...settings], { cwd });
    const patiently = { timeout: 30_000 };
    const pids = await vi.waitFor(() => JSON.parse(readFileSync(record, "utf8")), patiently);
    expect(pids.filter(isAlive)).toHaveLength(2);
    child.kill(signal);
    await vi.waitFor(() => expect(pids.filter(isAlive)).toEqual([]), patiently);
  });
});

function isAlive(pid) {
  try {
    process.kill(pid, 0);
    // In a container, nothing may collect an orphan that has died.
    return !existsSync("/proc/self") || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

describe("the fast mode", () => {
  const sound = {
    types: ["a"],
    type: [0, 0, 0],
    parent: [-1, 0, 1],
    start: [0, 0, 0],
    end: [1, 1, 1],
    token: [0, 0, 1],
  };
  const answer = (changes) => `answer ${JSON.stringify({ ...sound, ...changes })}`;

  test.each([
    [{ parent: [-1, 2, 1] }, /cycle/],
    [{ parent: [-1, 1, 1] }, /cycle/],
    [{ parent: [-1, 0, 3] }, /parent\[2\] is 3, outside -1 to 2/],
    [{ parent: [1, 0, 0] }, /node 0 is not the root/],
    [{ type: [0, 0, 1] }, /type\[2\] is 1/],
    [{ end: [1, 1, 9999] }, /end\[2\] is 9999/],
    [{ start: [0, 0, 2] }, /starts at 2 and ends at 1/],
    [{ start: [0, 0] }, /"start" is not a list of 3/],
    [{ end: Buffer.from(Int32Array.of(1, 1, 9999).buffer).toString("base64") }, /end\[2\] is 9999/],
    [{ end: "?" }, /"end" is not a list of 3/],
    [{ token: [0, 0, null] }, /token\[2\]/],
    [{ problems: [{ node: 3 }] }, /names no node/],
  ])("refuses %j", async (changes, message) => {
    const parser = await open("fast");
    await expect(parser.parse(answer(changes))).rejects.toMatchObject({
      reason: "parser failed",
      message: expect.stringMatching(message),
    });
    expect((await parser.parse(answer({}))).tree.nodeCount).toBe(3);
  });

  test("passes on refusals and problems, and answers calls in turn", async () => {
    const parser = await open("fast");
    const answers = [
      { error: "line 1: no" },
      { error: "deep", reason: "too deep" },
      { problems: [{ node: 2, message: "odd" }] },
    ];
    expect(await Promise.allSettled(answers.map((changes) => parser.parse(answer(changes))))).toMatchObject([
      { reason: { reason: "syntax error", message: "line 1: no" } },
      { reason: { reason: "too deep" } },
      { value: { problems: [{ node: 2, description: "odd" }] } },
    ]);
  });

  test.each([
    [
      'console.error("ImportError: no module"); process.exit(1)',
      /did not start: it exited with status 1.*ImportError: no module/,
    ],
    ['console.log("{}"); setInterval(() => {}, 1000)', /did not start: its greeting does not say "protocol": 1/],
  ])("a program that does not greet stops the run with the cause", async (script, message) => {
    const parser = { ...words("fast"), command: [process.execPath, "-e", script] };
    await expect(mined({ "a.txt": "a" }, { ...ofFiles, parser })).rejects.toThrow(message);
  });

  test.skipIf(!isInstalled("python3") && !process.env.CI)("the documented example mines Python", async () => {
    const { input, outputDir, ...config } = await loadConfig(join(root, "configs/foreign.yaml"));
    const { samples, manifest } = await mined(input[0], config);
    const [first] = await samples();
    expect([outputDir, manifest.versions.parsers.py.version]).toEqual(["out/foreign", expect.stringMatching(/^ast 3/)]);
    expect(first.metadata).toMatchObject({ id: "tools/numbers.py:1:5", label: "greatest|divisor", returnType: "int" });
    expect(first.metadata.parameters).toEqual(["first", "second"].map((name) => ({ name, type: "int" })));
    expect(first.ast.filter(({ token }) => token === "METHOD_NAME")).toHaveLength(2);
  });
});

describe("the simple mode", () => {
  const node = (children, token = null) => ({ token, nodeType: "word", children });
  const answer = (...tree) => `answer ${JSON.stringify({ tree })}`;

  test.each([
    [[node([1]), node([0])], /cycle/],
    [[node([1, 1]), node([])], /two parents/],
    [[node([]), node([1])], /not below the root/],
    [[node([5])], /child 5, outside 0 to 0/],
    [[{ children: [] }], /no nodeType/],
  ])("refuses %j", async (tree, message) => {
    await expect((await open("simple")).parse(answer(...tree))).rejects.toThrow(message);
  });

  test("keeps the listed order, and needs ranges only for functions", async () => {
    const files = {
      "a.txt": answer({ ...node([2, 1], "inner"), nodeType: "file" }, node([], "second"), node([], "first")),
    };
    const { samples } = await mined(files, { ...ofFiles, parser: words("simple"), compressBeforeSaving: true });
    expect((await samples())[0].ast.map(({ token, typeLabel }) => `${typeLabel} ${token}`)).toEqual([
      "file <E>",
      "<G> inner",
      "word first",
      "word second",
    ]);
    await expect(mined(files, { parser: { ...words("simple"), table } })).rejects.toThrow(/need ranges/);
  });
});

test.each([
  [{}, /needs a "table"/],
  [{ command: undefined }, /"command" is required/],
  [{ table: { functions: { f: { nmae: "a" } } } }, /parser.table.functions.f.nmae: unknown key. Did you mean "name"/],
  [{ table: { functions: { f: { name: "a//b" } } } }, /parser.table.functions.f.name: expected a path/],
  [{ table, extensions: ["../x"] }, /expected an extension/],
])("a config with %j is refused", async (changes, message) => {
  await expect(mined({ "a.txt": "a" }, { parser: { ...words("fast"), ...changes } })).rejects.toMatchObject({
    exitCode: 2,
    message: expect.stringMatching(message),
  });
});
