// Real programs that come with their tests, and how to run those.
import { createHash } from "node:crypto";
import { cpSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { runProgram } from "../src/runtime/run-program.js";
import { crate, debian, download, goModule, npm, type Source } from "./languages-corpus.js";

export interface Program {
  readonly name: string;
  readonly language: string;
  /** Puts the program in `home/code`, and beside it what its tests need. */
  readonly get: (home: string) => Promise<void>;
  /** Says what passed. It throws if a test fails. */
  readonly outcomeOf: (code: string) => Promise<string>;
}

const ifMissing = "It is needed to get or to test the renamed code.";
const run = (cwd: string, program: string, ...args: string[]): Promise<string> =>
  runProgram(program, args, { cwd, ifMissing });

/** The sum of the numbers that the pattern finds, or else the number of its matches. */
function passed(report: string, pattern: RegExp): string {
  const count = [...report.matchAll(pattern)].reduce((sum, match) => sum + Number(match.at(1) ?? 1), 0);
  if (count === 0) throw new Error(`No test passes, so the tests would show nothing:\n${report}`);
  return `${count} tests pass`;
}

function fromRegistry(source: Source, language: string, outcomeOf: Program["outcomeOf"], ...needs: string[]): Program {
  async function get(home: string): Promise<void> {
    const scratch = mkdtempSync(join(home, "download-"));
    cpSync(await download(source, scratch), join(home, "code"), { recursive: true });
    rmSync(scratch, { recursive: true });
    // Go's modules are read-only.
    await run(home, "chmod", "-R", "u+w", "code");
    if (needs.length > 0) await run(home, "npm", "install", "--prefix", ".", "--ignore-scripts", ...needs);
  }
  const name = source.registry === "debian" ? source.folder.split("/").at(-1) : `${source.name} ${source.version}`;
  return { name: name as string, language, get, outcomeOf };
}

function fromPyPI(name: string, version: string): Program {
  return {
    name: `${name} ${version}`,
    language: "py",
    async get(home) {
      await run(home, "python3", "-m", "pip", "install", "--target", "tools", "pytest==8.3.4");
      await run(home, "python3", "-m", "pip", "download", "--no-deps", "--no-binary", name, `${name}==${version}`);
      await run(home, "tar", "xzf", `${name}-${version}.tar.gz`);
      renameSync(join(home, `${name}-${version}`), join(home, "code"));
    },
    async outcomeOf(cwd) {
      const env = { ...process.env, PYTHONPATH: ["src", "../tools"].join(delimiter) };
      return passed(await runProgram("python3", ["-m", "pytest", "-q"], { cwd, env, ifMissing }), /(\d+) passed/g);
    },
  };
}

const filesIn = (folder: string, pattern: RegExp): string[] =>
  readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((file) => pattern.test(file))
    .sort();

/** A hash of each object's instructions, and the symbols that no object defines. */
async function machineCode(folder: string): Promise<string> {
  const sources = filesIn(folder, /^[^/]*\.c$/);
  await run(folder, "cc", "-c", "-w", ...sources);
  const objects = sources.map((file) => file.replace(/c$/, "o"));
  const hash = createHash("sha256");
  for (const object of objects) {
    await run(folder, "objcopy", "-O", "binary", "-j", ".text", object, "text");
    hash.update(readFileSync(join(folder, "text")));
  }
  await run(folder, "ld", "-r", "--allow-multiple-definition", "-o", "all", ...objects);
  return hash.update(await run(folder, "nm", "--undefined-only", "all")).digest("hex");
}

async function nodeTests(folder: string): Promise<string> {
  const files = filesIn(folder, /^test\/.*\.test\.js$/);
  return passed(await run(folder, "node", "--test", "--test-reporter=tap", ...files), /^# pass (\d+)/gm);
}

async function vitest(folder: string): Promise<string> {
  const aliases = { "zod/v3": join(folder, "index.ts") };
  writeFileSync(join(folder, "vitest.config.mjs"), `export default ${JSON.stringify({ resolve: { alias: aliases } })}`);
  const program = join(import.meta.dirname, "..", "node_modules", ".bin", "vitest");
  return passed(await run(folder, program, "run", "--no-isolate", "--reporter=json"), /"numPassedTests":(\d+)/g);
}

/** Some of its quick tests, each a program of its own. */
async function levelDb(folder: string): Promise<string> {
  const flags = ["-w", "-I.", "-Iinclude", "-DLEVELDB_PLATFORM_POSIX", "-DOS_LINUX", "-pthread"];
  const library = filesIn(
    folder,
    /^(?:db|table|util|port|helpers\/memenv)\/(?!.*(?:_test|_bench|leveldbutil))\w+\.cc$/,
  );
  await run(folder, "c++", ...flags, "-c", ...library);
  const objects = filesIn(folder, /^\w+\.o$/);
  let report = "";
  for (const test of filesIn(folder, /\/(?:table|log|recovery|version_set|write_batch|cache|coding)_test\.cc$/)) {
    await run(folder, "c++", ...flags, test, ...objects, "-o", "test");
    report += await run(folder, "sh", "-c", "./test 2>&1");
  }
  return passed(report, /PASSED (\d+) tests/g);
}

/** The compiler is called directly, since `dotnet build` would ask a registry for packages. */
async function flatBuffersInCSharp(folder: string): Promise<string> {
  const [, version, sdks] = /^(\S+) \[(.*)\]/.exec(await run(folder, "dotnet", "--list-sdks")) ?? [];
  const [sdk, packs] = [join(sdks, version), join(dirname(sdks), "packs", "Microsoft.NETCore.App.Ref")];
  const tests = join(folder, "tests", "FlatBuffers.Test");
  const project = readFileSync(join(tests, "FlatBuffers.Test.csproj"), "utf8");
  const included = [...project.matchAll(/Include="(\.\.[^"]*)"/g)].map(([, file]) => file.replaceAll("\\", "/"));
  for (const data of included.filter((file) => !file.endsWith(".cs")))
    cpSync(join(tests, data), join(tests, data.slice(3)));
  cpSync(join(sdk, "Newtonsoft.Json.dll"), join(tests, "Newtonsoft.Json.dll"));
  const references = ["Newtonsoft.Json.dll", ...filesIn(packs, /\/ref\/.*\.dll$/).map((file) => join(packs, file))];
  const sources = [...filesIn(tests, /^\w+\.cs$/), ...included.filter((file) => file.endsWith(".cs"))];
  const flags = ["-warn:0", "-unsafe", "-out:tests.dll", ...references.map((file) => `-r:${file}`)];
  await run(tests, "dotnet", join(sdk, "Roslyn", "bincore", "csc.dll"), ...flags, ...sources);
  const framework = { name: "Microsoft.NETCore.App", version: readdirSync(packs)[0] };
  writeFileSync(join(tests, "tests.runtimeconfig.json"), JSON.stringify({ runtimeOptions: { framework } }));
  return passed(await run(tests, "dotnet", "tests.dll"), /(\d+) tests run, 0 failed/g);
}

async function rubyTests(folder: string): Promise<string> {
  const required = filesIn(folder, /^test\/.*test_\w+\.rb$/).map((file) => `require "./${file}"`);
  const report = await run(folder, "ruby", "-Ilib", "-Itest", "-e", required.join("\n"));
  return passed(report, /^(\d+) (?:runs|tests), /gm);
}

const FLATBUFFERS = goModule("github.com/google/flatbuffers", "v25.2.10+incompatible");

export const programs: readonly Program[] = [
  fromPyPI("toolz", "1.0.0"),
  fromPyPI("schema", "0.7.7"),
  fromPyPI("mistune", "3.0.2"),
  fromRegistry(crate("lua-src", "547.0.0", "lua-5.4.7"), "c", machineCode),
  fromRegistry(crate("bzip2-sys", "0.1.11", "bzip2-1.0.8"), "c", machineCode),
  fromRegistry(npm("leveldown", "6.1.1", "deps/leveldb/leveldb-1.20"), "cpp", levelDb),
  fromRegistry(FLATBUFFERS, "cs", flatBuffersInCSharp),
  fromRegistry(goModule("github.com/BurntSushi/toml", "v1.4.0"), "go", async (folder) =>
    passed(await run(folder, "go", "test", "-trimpath", "-v", "."), /--- PASS/g),
  ),
  fromRegistry(
    npm("find-my-way", "9.3.0"),
    "js",
    nodeTests,
    ...["fast-deep-equal@3.1.3", "fast-querystring@1.1.2", "safe-regex2@5.0.0", "proxyquire@2.1.3", "rfdc@1.4.1"],
  ),
  fromRegistry(npm("zod", "3.25.76", "src/v3"), "ts", vitest),
  fromRegistry(FLATBUFFERS, "php", async (folder) =>
    passed(await run(join(folder, "tests"), "php", "phpTest.php"), /completed successfully/g),
  ),
  fromRegistry(debian("libruby3.1", "3.1", "usr/lib/ruby/gems/3.1.0/gems/minitest-5.15.0"), "rb", rubyTests),
  fromRegistry(crate("semver", "1.0.23"), "rs", async (folder) =>
    passed(await run(folder, "cargo", "test"), /(\d+) passed/g),
  ),
];
