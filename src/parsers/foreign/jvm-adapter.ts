import { readdirSync } from "node:fs";
import { copyFile } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { TreemillError } from "../../core/errors.js";
import { runProgram } from "../../runtime/run-program.js";
import { adaptersFolder, type AdapterInfo, type ParserAdapter } from "./adapter.js";

const LEAST_JDK = 17;
const NEEDS_JDK = `Install a JDK, version ${LEAST_JDK} or later (a JRE is not enough), and put it on PATH or in JAVA_HOME.`;
const NEEDS_MAVEN = "Install Apache Maven, which fetches the parser's jars, and put it on PATH.";
const COPY_DEPENDENCIES = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies";

// There is one JVM for each worker, so none should spend other cores on collecting or compiling.
const JVM_FLAGS = [
  "-XX:+UseSerialGC",
  "-XX:TieredStopAtLevel=1",
  "-Xms128m",
  "-Xmx2g",
  "-XX:-UsePerfData",
  // The JVM's own messages would go to standard output, among the answers.
  "-XX:+DisplayVMOutputToStderr",
  "-Xlog:disable",
  "-Xlog:all=warning:stderr",
  "-Duser.language=en",
];

/** Its name is also its folder in adapters/jvm. */
interface JvmAdapter<Name extends string> extends AdapterInfo<Name> {
  /** The library that its pom.xml pins. */
  readonly version: string;
  readonly mainClass: string;
}

export function jvmAdapter<Name extends string>({ mainClass, ...adapter }: JvmAdapter<Name>): ParserAdapter<Name> {
  return {
    ...adapter,
    sources: ["jvm/shared", `jvm/${adapter.name}`],
    build: (folder) => build(adapter.name, folder),
    command(folder) {
      const classPath = [join(folder, "classes"), join(folder, "lib", "*")].join(delimiter);
      const options = [...JVM_FLAGS, `-Dtreemill.version=${adapter.version}`, "-cp", classPath];
      return { argv: [jdkProgram("java"), ...options, `treemill.${mainClass}`] };
    },
    ifMissing: NEEDS_JDK,
  };
}

export function jdkProgram(name: string): string {
  return process.env.JAVA_HOME ? join(process.env.JAVA_HOME, "bin", name) : name;
}

async function build(name: string, folder: string): Promise<void> {
  await checkJdk();
  const own = join(adaptersFolder, "jvm", name);
  // Maven writes beside the pom, and the package's folder may be read-only.
  await copyFile(join(own, "pom.xml"), join(folder, "pom.xml"));
  const goal = ["--batch-mode", "--quiet", COPY_DEPENDENCIES, "-DoutputDirectory=lib"];
  await runProgram("mvn", goal, { cwd: folder, ifMissing: NEEDS_MAVEN });
  const sources = [join(adaptersFolder, "jvm", "shared"), own].flatMap((sourceFolder) =>
    readdirSync(sourceFolder)
      .filter((file) => file.endsWith(".java"))
      .map((file) => join(sourceFolder, file)),
  );
  // The cache outlives a change of JDK, so the classes are for the oldest.
  const target = ["-source", String(LEAST_JDK), "-target", String(LEAST_JDK)];
  const options = [...target, "-encoding", "UTF-8", "-proc:none", "-cp", join("lib", "*"), "-d", "classes"];
  await runProgram(jdkProgram("javac"), [...options, ...sources], { cwd: folder, ifMissing: NEEDS_JDK });
}

async function checkJdk(): Promise<void> {
  const javac = jdkProgram("javac");
  // Up to version 8, javac prints this to standard error.
  const version = /javac (\d+)/.exec(await runProgram(javac, ["-version"], { ifMissing: NEEDS_JDK }))?.[1];
  if (Number(version ?? 0) < LEAST_JDK) throw new TreemillError(`${javac} is too old. ${NEEDS_JDK}`);
}
