import { randomUUID } from "node:crypto";
import { existsSync, realpathSync, statSync } from "node:fs";
import { symlink } from "node:fs/promises";
import { basename, dirname, join, relative, resolve } from "node:path";
import { messageOf, TreemillError, UsageError } from "../../core/errors.js";
import { installPackages } from "../../runtime/fetch-package.js";
import { installOnce } from "../../runtime/install-once.js";
import { writeWhole } from "../../runtime/output/whole-file.js";
import { NEEDS_PYTHON, pythonProgram } from "../../runtime/python.js";
import { runProgram } from "../../runtime/run-program.js";
import { buildFolder, currentFile, tensorflowPackages, pinnedPackages, WHEELS_FOLDER } from "./packages.js";
import type { InstallableName, TensorflowName } from "./packages.js";
import { wheelsFor } from "./wheel-list.js";
import { checkRoom, gigabytes, installWheels, sizeOf, unpackedSizeOf } from "./wheels.js";
import type { DownloadProgress } from "./wheels.js";

export interface SetupOptions {
  /** For `tensorflow` and `tensorflow-gpu`: a folder with libtensorflow's `lib` and `include`, to build against. */
  readonly libtensorflow?: string;
  /** Called before each long step of setting up those two. */
  readonly onNotice?: (message: string) => void;
  readonly onProgress?: (progress: DownloadProgress) => void;
}

const LIBRARY = process.platform === "darwin" ? "lib/libtensorflow.2.dylib" : "lib/libtensorflow.so";
const HEADER = "include/tensorflow/c/c_api.h";

export function installWebGpu(): Promise<string> {
  return install("webgpu", "", "webgpu", (scratch) => installPackages(pinnedPackages.webgpu, scratch));
}

/** Builds the binding against the user's libtensorflow, or else against that of TensorFlow's wheel. */
export async function installTensorflow(name: TensorflowName, options: SetupOptions = {}): Promise<string> {
  const { libtensorflow, onNotice, onProgress } = options;
  const wheels = libtensorflow === undefined ? wheelsFor(name) : undefined;
  const library = libtensorflow === undefined ? JSON.stringify(wheels) : identifyLibrary(libtensorflow);
  return install(name, library, tensorflowPackages[name], async (scratch) => {
    await checkTools(wheels !== undefined);
    if (wheels) {
      await checkRoom(wheels, dirname(scratch));
      onNotice?.(
        `Downloading ${gigabytes(sizeOf(wheels))} with pip: TensorFlow ${wheels[0].version}` +
          `${name === "tensorflow-gpu" ? " and CUDA 12" : ""}. Unpacked, that is ${gigabytes(unpackedSizeOf(wheels))}.`,
      );
    }
    // It is the smaller download, so it is the first to find a fault in the network.
    await installPackages(pinnedPackages[name], scratch);
    if (wheels) await installWheels(wheels, join(scratch, WHEELS_FOLDER), onProgress);
    onNotice?.(`Building ${tensorflowPackages[name]}`);
    const packageFolder = join(scratch, "node_modules", tensorflowPackages[name]);
    // A relative link survives the renaming of the scratch folder.
    const prefix =
      libtensorflow === undefined ? relative(packageFolder, join(scratch, WHEELS_FOLDER)) : resolve(libtensorflow);
    await buildAgainst(prefix, packageFolder);
  });
}

async function install(
  name: InstallableName,
  library: string,
  packageName: string,
  build: (scratch: string) => Promise<void>,
): Promise<string> {
  const folder = buildFolder(name, library);
  await installOnce(folder, async (scratch) => {
    await build(scratch);
    await checkLoads(scratch, packageName);
  });
  await writeWhole(currentFile(name), basename(folder), `${currentFile(name)}.${randomUUID()}`);
  return folder;
}

/** Differs for another prefix, and for another library in the same one. */
function identifyLibrary(prefix: string): string {
  const missing = [LIBRARY, HEADER].filter((file) => !existsSync(resolve(prefix, file)));
  if (missing.length > 0) {
    throw new UsageError(
      `${resolve(prefix)} has no ${missing.join(" and no ")}. ` +
        "--libtensorflow takes the folder that holds libtensorflow's lib and include folders.",
    );
  }
  const file = realpathSync(resolve(prefix, LIBRARY));
  return [resolve(prefix), file, statSync(file).size].join("\0");
}

/** Names all that is missing at once. node-gyp reads CXX, MAKE and PYTHON. */
async function checkTools(needsPip: boolean): Promise<void> {
  const { CXX, MAKE, PYTHON } = process.env;
  const tools = "(build-essential, or Xcode's command line tools)";
  const compiler = CXX?.trim() || (process.platform === "linux" ? "g++" : "c++");
  const checks: [command: string[], advice: string][] = [
    [compiler.split(/\s+/), `Install a C++ compiler ${tools}, or name one in CXX.`],
    [[MAKE || "make"], `Install make ${tools}.`],
    needsPip ? [[pythonProgram(), "-m", "pip"], NEEDS_PYTHON] : [[PYTHON || pythonProgram()], "Install Python 3."],
  ];
  const problems = await Promise.all(
    checks.map(([[program, ...args], advice]) =>
      runProgram(program, [...args, "--version"], { ifMissing: "" }).then(
        () => [],
        () => `\`${[program, ...args].join(" ")}\` does not run. ${advice}`,
      ),
    ),
  );
  if (problems.flat().length > 0) throw new TreemillError(problems.flat().join("\n"));
}

/** The binding finds `deps/lib` relative to itself. */
async function buildAgainst(prefix: string, packageFolder: string): Promise<void> {
  await symlink(prefix, join(packageFolder, "deps"));
  // Spares node-gyp the download of headers that came with Node.
  const nodePrefix = resolve(process.execPath, "..", "..");
  const headers = existsSync(join(nodePrefix, "include/node/common.gypi")) ? [`--nodedir=${nodePrefix}`] : [];
  const args = ["run", "--silent", "build-addon-from-source", "--", "--loglevel=error", ...headers];
  // The wheel's library calls itself @rpath/libtensorflow_cc.2.dylib, and on macOS the package sets no run path.
  const runPath = { LDFLAGS: `${process.env.LDFLAGS ?? ""} -Wl,-rpath,@loader_path/../../deps/lib` };
  const env = { ...process.env, ...(process.platform === "darwin" && runPath) };
  // Whether npm runs install scripts depends on its version and settings. `npm run` always does.
  await runProgram("npm", args, { cwd: packageFolder, env, ifMissing: "It comes with Node.js." }).catch(
    (cause: unknown) => {
      // The cause comes first. node-pre-gyp adds only that node-gyp has failed.
      const { stderr = "" } = ((cause as Error).cause ?? {}) as { stderr?: string };
      const said = stderr.split("\n").filter((line) => !/^node-pre-gyp |ERR! stack +at |^\s*$/.test(line));
      throw new TreemillError(`The binding did not build:\n${said.slice(0, 15).join("\n") || messageOf(cause)}`, {
        cause,
      });
    },
  );
}

/** In a process of its own, since a library that does not suit the machine may crash it. */
async function checkLoads(scratch: string, packageName: string): Promise<void> {
  const script = "import(process.argv[1]).catch((error) => { console.error(error.message); process.exit(1); })";
  // TensorFlow would take all the memory of a card that another job may be using.
  const env = { ...process.env, CUDA_VISIBLE_DEVICES: "-1" };
  await runProgram(process.execPath, ["--eval", script, packageName], { cwd: scratch, env, ifMissing: "" }).catch(
    (cause: unknown) => {
      throw new TreemillError(`${packageName} does not load on this machine. ${messageOf(cause)}`, { cause });
    },
  );
}
