import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { cacheFolder } from "../src/runtime/cache.js";
import { runProgram } from "../src/runtime/run-program.js";

const PACKAGE = "openjdk-17-source";
const ZIP_IN_PACKAGE = "usr/lib/jvm/openjdk-17/lib/src.zip";
const BENCHMARK_FOLDERS = ["java.base/java/util", "jdk.compiler", "java.net.http"];

export interface Corpus {
  /** Three folders of the JDK. */
  readonly benchmark: string;
  readonly whole: string;
}

/** Unpacks the JDK's sources into the cache, once: from `zip`, or else from Debian's package. */
export async function getCorpus(zip: string | undefined): Promise<Corpus> {
  const folder = join(cacheFolder(), "bench", "jdk");
  if (!existsSync(folder)) {
    mkdirSync(join(folder, ".."), { recursive: true });
    const scratch = mkdtempSync(`${folder}-`);
    try {
      const archive = zip ?? (await download(scratch));
      const options = { ifMissing: "Install it to unpack the corpus." };
      const unpacked = join(scratch, "unpacked");
      mkdirSync(unpacked);
      await runProgram("unzip", ["-q", archive, "-d", join(unpacked, "whole")], options);
      const patterns = BENCHMARK_FOLDERS.map((name) => `${name}/*`);
      await runProgram("unzip", ["-q", archive, ...patterns, "-d", join(unpacked, "benchmark")], options);
      renameSync(unpacked, folder);
    } finally {
      rmSync(scratch, { recursive: true });
    }
  }
  return { benchmark: join(folder, "benchmark"), whole: join(folder, "whole") };
}

async function download(scratch: string): Promise<string> {
  const options = { cwd: scratch, ifMissing: "Away from Debian, pass --src-zip with JDK 17's lib/src.zip." };
  await runProgram("apt-get", ["download", PACKAGE], options);
  await runProgram("dpkg-deb", ["--extract", readdirSync(scratch)[0], "package"], options);
  return join(scratch, "package", ZIP_IN_PACKAGE);
}

export function javaFilesIn(folder: string): string[] {
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" });
  return names
    .filter((name) => name.endsWith(".java"))
    .sort()
    .map((name) => join(folder, name));
}
