// How the CPU time of respelling, and of the search for damaged functions, grows with a file's size.
import { openParser } from "../src/languages/parsers.js";
import { languageNamed } from "../src/languages/registry.js";
import { ParsedFile } from "../src/mine/parsed-file.js";
import { check, heading } from "./report.js";

const [SMALL, LARGE] = [500, 8000];
const ROUNDS = 3;

const SHAPES: readonly [language: string, title: string, write: (count: number) => string][] = [
  ["c", "macros", (count) => "API int WINAPI f(IN int a) { LOCK(a)\n return a; }\n".repeat(count)],
  ["c", "split heads", (count) => "#if A\nint f(int a) {\n#else\nint f(long a) {\n#endif\ng(); }\n".repeat(count)],
  ["c", "errors that stay", (count) => "API int f(int a) { CALL(a b +, 1); return a + ; }\n".repeat(count)],
  ["c", "nested calls", (count) => `API int WINAPI f() { ${"F(a, ".repeat(count)}1 1${")".repeat(count)}; }`],
  ["cpp", "macros without semicolons", (count) => "HANDLER(a)\nHANDLER(b, c)\n".repeat(count)],
  ["cs", "split heads", (count) => "class A {\n#if X\npublic\n#else\ninternal\n#endif\nvoid F() { } }\n".repeat(count)],
];

/** Both sides do the same work, so that neither gains from a short run or an idle garbage collector. */
export async function respellingGrowth(): Promise<void> {
  const files = LARGE / SMALL;
  heading(`CPU time of one file over that of its ${files} parts. Linear is 1, and quadratic ${files}`);
  for (const [language, title, write] of SHAPES) {
    const parser = await openParser("tree_sitter", language);
    const seconds = async (count: number): Promise<number> => {
      const [text, before] = [write(count), process.cpuUsage()];
      for (let done = 0; done < LARGE; done += count) {
        new ParsedFile(await parser.parse(text), parser.syntax, null, languageNamed(language).heads).functions();
      }
      return process.cpuUsage(before).user / 1e6;
    };
    let [small, large] = [Infinity, Infinity];
    for (let round = 0; round < ROUNDS; round++) {
      small = Math.min(small, await seconds(SMALL));
      large = Math.min(large, await seconds(LARGE));
    }
    check(`${language}, ${title}`, large / small, { atMost: 1.5 }, `(${small.toFixed(2)} s, ${large.toFixed(2)} s)`);
    await parser.close();
  }
}
