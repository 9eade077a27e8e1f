// libtensorflow and CUDA's libraries, out of Python's wheels. No Python code of theirs is installed or run.
import { createWriteStream } from "node:fs";
import { mkdir, readdir, rm, stat, statfs, symlink } from "node:fs/promises";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { openPromise } from "yauzl";
import { messageOf, TreemillError } from "../../core/errors.js";
import { NEEDS_PYTHON, pythonProgram } from "../../runtime/python.js";
import { runProgram } from "../../runtime/run-program.js";
import type { Wheel } from "./wheel-list.js";

export interface DownloadProgress {
  /** The wheel that is being downloaded or unpacked. */
  readonly name: string;
  /** Of all wheels. */
  readonly bytes: number;
  readonly totalBytes: number;
}

// The libraries are the same in the wheels for every Python, so pip is told which to take, whichever Python runs it.
const PIP_DOWNLOAD = [
  ...["-m", "pip", "download", "--no-input", "--disable-pip-version-check", "--no-cache-dir", "--progress-bar=off"],
  ...["--no-deps", "--only-binary=:all:", "--implementation=cp", "--python-version=3.12"],
];

const POLL_MILLISECONDS = 250;
// Of tfjs-node and its dependencies, which lie beside the libraries.
const NPM_BYTES = 320e6;

/** Where the files that are needed go. The others are not unpacked. */
const PLACES: readonly [inWheel: RegExp, place: string][] = [
  [/^tensorflow\/(libtensorflow_[^/]+)$/, "lib/$1"],
  [/^tensorflow\/(include\/(?:tensorflow\/c\/.*|.*\/tsl\/c\/.*|.*\/ctstring\w*)\.h)$/, "$1"],
  // All go in one folder of TensorFlow's run path, which misses cuSOLVER's own. Without that, it would use no GPU.
  [/^nvidia\/\w+\/lib\/(lib[^/]+\.so[.\d]*)$/, "nvidia/cuda_runtime/lib/$1"],
  // TensorFlow compiles some kernels as it runs, and looks for these beside its own folder.
  [/^nvidia\/cuda_nvcc\/(bin\/ptxas|nvvm\/libdevice\/[^/]+)$/, "$&"],
];

export const sizeOf = (wheels: readonly Wheel[]): number => wheels.reduce((sum, { bytes }) => sum + bytes, 0);
export const unpackedSizeOf = (wheels: readonly Wheel[]): number =>
  wheels.reduce((sum, { unpackedBytes }) => sum + unpackedBytes, 0);

export const gigabytes = (bytes: number): string => `${(bytes / 1e9).toFixed(1)} GB`;

export async function checkRoom(wheels: readonly Wheel[], folder: string): Promise<void> {
  const needed = NPM_BYTES + unpackedSizeOf(wheels) + Math.max(...wheels.map(({ bytes }) => bytes));
  const { bavail, bsize } = await statfs(folder);
  if (bavail * bsize >= needed) return;
  throw new TreemillError(
    `It needs ${gigabytes(needed)} in ${folder}, where ${gigabytes(bavail * bsize)} is free. ` +
      "Make room, or set TREEMILL_CACHE to a folder on another disk.",
  );
}

/** Makes `prefix` a folder such as `--libtensorflow` takes. */
export async function installWheels(
  wheels: readonly Wheel[],
  prefix: string,
  onProgress?: (progress: DownloadProgress) => void,
): Promise<void> {
  const downloads = join(prefix, "downloads");
  for (const [at, wheel] of wheels.entries()) {
    const report = (bytes: number): void =>
      onProgress?.({ name: wheel.name, bytes: sizeOf(wheels.slice(0, at)) + bytes, totalBytes: sizeOf(wheels) });
    await unpack(await download(wheel, downloads, report), prefix);
    await rm(downloads, { recursive: true });
  }
  // The names that the binding links to.
  const links: Record<string, string> =
    process.platform === "darwin"
      ? { "libtensorflow.2.dylib": "libtensorflow_cc.2.dylib" }
      : { "libtensorflow.so": "libtensorflow_cc.so.2", "libtensorflow_framework.so": "libtensorflow_framework.so.2" };
  for (const [link, file] of Object.entries(links)) await symlink(file, join(prefix, "lib", link));
}

/** Returns the file. pip before 24.1 shows its progress only to a terminal, so that is read off its temporary files. */
async function download(wheel: Wheel, folder: string, report: (bytes: number) => void): Promise<string> {
  const [temporary, target] = [join(folder, "temporary"), join(folder, "wheel")];
  await mkdir(temporary, { recursive: true });
  let [bytes, looking] = [0, Promise.resolve()];
  const look = async (): Promise<void> => {
    // pip may delete a file in the middle of the count.
    bytes = Math.max(bytes, await bytesIn(temporary).catch(() => 0));
    report(Math.min(bytes, wheel.bytes));
  };
  report(0);
  const timer = setInterval(() => void (looking = looking.then(look)), POLL_MILLISECONDS);
  try {
    const args = [...PIP_DOWNLOAD, `--platform=${wheel.platform}`, `--dest=${target}`, requirementOf(wheel)];
    await runProgram(pythonProgram(), args, { env: { ...process.env, TMPDIR: temporary }, ifMissing: NEEDS_PYTHON });
  } catch (cause) {
    throw new TreemillError(explainPip(wheel, cause), { cause });
  } finally {
    clearInterval(timer);
    await looking;
  }
  report(wheel.bytes);
  return join(target, (await readdir(target))[0]);
}

const requirementOf = ({ name, version }: Wheel): string => `${name}==${version}`;

async function bytesIn(folder: string): Promise<number> {
  const names = await readdir(folder, { recursive: true });
  const files = await Promise.all(names.map((name) => stat(join(folder, name))));
  return files.reduce((sum, file) => sum + (file.isFile() ? file.size : 0), 0);
}

/** pip's last word is that there is no such version, even where it has reached no index. */
function explainPip(wheel: Wheel, error: unknown): string {
  const { stdout = "", stderr = "" } = ((error as Error).cause ?? {}) as { stdout?: string; stderr?: string };
  const lines = `${stdout}${stderr}`.split("\n");
  const failed = `pip could not download ${requirementOf(wheel)}`;
  if (lines.some((line) => /No space left on device|Disk quota exceeded/.test(line)))
    return `${failed}, since the disk is full. Make room, or set TREEMILL_CACHE to a folder on another disk.`;
  const ofNetwork = lines.findLast((line) => /connection broken|Could not fetch URL|Read timed out/i.test(line));
  const settings = `\`${pythonProgram()} -m pip config list\` shows its settings.`;
  if (ofNetwork)
    return `${failed}, since the connection failed. Check the network and any proxy; ${settings}\n${ofNetwork.trim()}`;
  if (lines.some((line) => line.includes("No matching distribution")))
    return `${failed}: its index offers no such wheel for ${wheel.platform}, or refuses this user. ${settings}`;
  return `${failed}. ${messageOf(error)}`;
}

async function unpack(file: string, prefix: string): Promise<void> {
  // yauzl refuses a name that leads out of the folder.
  const archive = await openPromise(file);
  for await (const entry of archive.eachEntry()) {
    const rule = PLACES.find(([inWheel]) => inWheel.test(entry.fileName));
    if (!rule) continue;
    const path = join(prefix, entry.fileName.replace(...rule));
    await mkdir(dirname(path), { recursive: true });
    await pipeline(await archive.openReadStreamPromise(entry), createWriteStream(path, { mode: 0o755 }));
  }
}
