import { randomUUID } from "node:crypto";
import { existsSync, realpathSync, statSync } from "node:fs";
import { mkdir, symlink, writeFile } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { messageOf, TreemillError, UsageError } from "../../core/errors.js";
import { installOnce } from "../../runtime/install-once.js";
import { writeWhole } from "../../runtime/output/whole-file.js";
import { runProgram } from "../../runtime/run-program.js";
import { buildFolder, currentFile, tensorflowPackages, pinnedPackages } from "./packages.js";
import type { InstallableName, TensorflowName } from "./packages.js";

const LIBRARY = process.platform === "darwin" ? "lib/libtensorflow.2.dylib" : "lib/libtensorflow.so";
const HEADER = "include/tensorflow/c/c_api.h";

/** A native backend is built against the libtensorflow under `prefix`, or else takes the one that its package downloads. */
export async function installBackend(name: InstallableName, prefix?: string): Promise<string> {
  const folder = buildFolder(name, prefix === undefined ? "" : identifyLibrary(prefix));
  const packageName = name === "webgpu" ? "webgpu" : tensorflowPackages[name];
  await installOnce(folder, async (scratch) => {
    await writeFile(join(scratch, "package.json"), JSON.stringify({ dependencies: pinnedPackages[name] }));
    // Whether npm runs install scripts depends on its version and settings. `npm run` always does.
    await npm(scratch, ["install", "--ignore-scripts", "--global=false", "--prefix", scratch]);
    const packageFolder = join(scratch, "node_modules", packageName);
    if (prefix !== undefined) await buildAgainst(prefix, packageFolder);
    else if (name !== "webgpu") await downloadStock(name, packageFolder);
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

async function downloadStock(name: TensorflowName, packageFolder: string): Promise<void> {
  try {
    await npm(packageFolder, ["run", "--silent", "install"]);
  } catch (error) {
    // The package's script fails with a stack trace.
    const reason = /^\w*Error: (.*)/m.exec(messageOf(error))?.[1] ?? messageOf(error);
    throw new TreemillError(
      `${tensorflowPackages[name]} could not download libtensorflow and its binding: ${reason}\n` +
        `To build against a library on this machine, run \`treemill setup ${name} --libtensorflow PREFIX\`.`,
      { cause: error },
    );
  }
}

/** The binding finds `deps/lib` relative to itself, so it survives the renaming of the scratch folder. */
async function buildAgainst(prefix: string, packageFolder: string): Promise<void> {
  await mkdir(join(packageFolder, "deps"));
  for (const part of ["lib", "include"]) await symlink(resolve(prefix, part), join(packageFolder, "deps", part));
  // Spares node-gyp the download of headers that came with Node.
  const nodePrefix = resolve(process.execPath, "..", "..");
  const headers = existsSync(join(nodePrefix, "include/node/common.gypi")) ? [`--nodedir=${nodePrefix}`] : [];
  const args = ["run", "--silent", "build-addon-from-source", "--", "--loglevel=error", ...headers];
  const problem = `The binding did not build against ${resolve(prefix)}. It needs a C++ compiler, make and Python.`;
  await npm(packageFolder, args).catch(failWith(problem));
}

/** In a process of its own, since a library that does not suit the machine may crash it. */
async function checkLoads(scratch: string, packageName: string): Promise<void> {
  const script = "import(process.argv[1]).catch((error) => { console.error(error.message); process.exit(1); })";
  const loading = runProgram(process.execPath, ["--eval", script, packageName], { cwd: scratch, ifMissing: "" });
  await loading.catch(failWith(`${packageName} does not load on this machine.`));
}

function failWith(problem: string): (cause: unknown) => never {
  return (cause) => {
    throw new TreemillError(`${problem} ${messageOf(cause)}`, { cause });
  };
}

function npm(cwd: string, args: readonly string[]): Promise<string> {
  return runProgram("npm", args, { cwd, ifMissing: "It is needed to install a backend." });
}
