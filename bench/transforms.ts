// Each transformation at every site of a real library, which must still compile and pass its own tests.
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { grouped } from "../src/core/counting.js";
import { cacheFolder } from "../src/runtime/cache.js";
import { installOnce } from "../src/runtime/install-once.js";
import { runProgram } from "../src/runtime/run-program.js";
import { transformations } from "../src/transform/transformations.js";
import { javaFilesIn } from "./corpus.js";
import { copyArtifacts } from "./maven.js";
import { scratch } from "./measure.js";
import { transformed } from "./renamings.js";
import { check, heading, line } from "./report.js";
import { transformGrowth } from "./transform-growth.js";

const LIBRARY = "commons-lang3-3.12.0";
const ARTIFACTS = [
  "org.apache.commons:commons-lang3:3.12.0:sources",
  "org.apache.commons:commons-lang3:3.12.0:tests",
  "org.junit.jupiter:junit-jupiter:5.7.1",
  "org.junit.platform:junit-platform-console:1.7.1",
  // Maven would take the older ones that junit-pioneer names, under which no test starts.
  "org.junit.platform:junit-platform-commons:1.7.1",
  "org.junit.platform:junit-platform-launcher:1.7.1",
  "org.junit-pioneer:junit-pioneer:1.3.0",
  "org.hamcrest:hamcrest:2.2",
  "org.easymock:easymock:4.2",
  "org.openjdk.jmh:jmh-core:1.27",
];
const OPENED = ["lang", "lang.reflect", "util", "time", "time.chrono"].map(
  (name) => `--add-opens=java.base/java.${name}=ALL-UNNAMED`,
);
/** Private methods that the library's tests look up by name. No file that is transformed shows that. */
const REFLECTED = ["distance", "register", "unregister"];
const NEEDS_JDK = { ifMissing: "Install a JDK." };

export const KINDS = transformations.map(({ name }) => name).filter((name) => name !== "abstract");

export async function transforms(kinds: readonly string[]): Promise<void> {
  await transformGrowth([...kinds, "abstract"]);
  await bugFixCounts(kinds);
  const home = join(cacheFolder(), "bench", LIBRARY);
  await installOnce(home, async (folder) => {
    await copyArtifacts(ARTIFACTS, join(folder, "jars"));
    const unzip = ["-q", join(folder, "jars", `${LIBRARY}-sources.jar`), "-d", join(folder, "sources")];
    await runProgram("unzip", unzip, { ifMissing: "Install it to unpack the library." });
  });
  heading(`${LIBRARY}, as it is`);
  const before = await runTests(home, join(home, "sources"), "original");
  line("tests", `${grouped(before.passed)} pass, and ${before.failed.size} fail`);
  if (before.passed === 0) throw new Error("None of the library's tests passes, so they would show nothing.");
  for (const kind of kinds) {
    heading(kind);
    const sources = join(scratch, kind);
    const names = kind === "rename-method" ? ["--private-only", "--keep", REFLECTED.join()] : [];
    const result = await transformed(join(home, "sources"), sources, "--kind", kind, "--sites", "all", ...names);
    check("files not parsed", result.skipped.length, { atMost: 0 });
    check("sites changed", result.kinds[0].changed, { atLeast: 1 }, `and ${result.kinds[0].declined} declined`);
    const after = await runTests(home, sources, kind);
    const broken = [...after.failed].filter((name) => !before.failed.has(name));
    check("tests that pass", after.passed, { atLeast: before.passed });
    check("tests that newly fail", broken.length, { atMost: 0 }, broken.join(", "));
  }
}

/** Throws if the sources do not compile. The tests are the library's published classes. */
async function runTests(home: string, sources: string, name: string): Promise<{ passed: number; failed: Set<string> }> {
  const [classes, reports, list] = ["classes", "reports", "files"].map((part) => join(scratch, `${name}-${part}`));
  writeFileSync(
    list,
    javaFilesIn(sources)
      .map((file) => JSON.stringify(file))
      .join("\n"),
  );
  await runProgram("javac", ["-nowarn", "-encoding", "UTF-8", "-d", classes, `@${list}`], NEEDS_JDK);
  const launcher = ["org.junit.platform.console.ConsoleLauncher", "--details=none", "--reports-dir", reports];
  const path = [classes, join(home, "jars", "*")].join(delimiter);
  const tests = ["--scan-classpath", join(home, "jars", `${LIBRARY}-tests.jar`), "--include-classname", ".*Test"];
  spawnSync("java", [...OPENED, "-cp", path, ...launcher, ...tests], { cwd: scratch, stdio: "ignore" });
  const cases = readdirSync(reports).flatMap((file) =>
    readFileSync(join(reports, file), "utf8").split("<testcase ").slice(1),
  );
  const failed = cases.filter((text) => /<(?:failure|error)\b/.test(text));
  return {
    passed: cases.filter((text) => !/<(?:failure|error|skipped)\b/.test(text)).length,
    failed: new Set(failed.map((text) => text.slice(0, text.indexOf(" time=")))),
  };
}

async function bugFixCounts(kinds: readonly string[]): Promise<void> {
  const data = process.env.TREEMILL_REFERENCE_DATA;
  heading(
    data ? "The methods of bugfix-concrete/test.buggy that each kind applies to" : "TREEMILL_REFERENCE_DATA is not set",
  );
  for (const kind of data ? kinds : []) {
    const input = join(data as string, "bugfix-concrete", "test.buggy");
    const result = await transformed(input, join(scratch, `buggy-${kind}`), "--kind", kind);
    line(
      kind,
      `${grouped(result.kinds[0].samples)} of ${grouped(result.samples)}; ${result.skipped.length} do not parse`,
    );
  }
}
