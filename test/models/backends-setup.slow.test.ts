import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { devNull } from "node:os";
import { basename, delimiter, dirname, join } from "node:path";
import { buffer } from "node:stream/consumers";
import { afterEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { ZipFile } from "yazl";
import { openBackend, setup } from "../../src/index.js";
import { installedFolder, WHEELS_FOLDER } from "../../src/models/backends/packages.js";
import { describeCard, firstVisibleCard } from "../../src/models/backends/tfjs/card.js";
import { wheelsFor } from "../../src/models/backends/wheel-list.js";
import { checkRoom, installWheels } from "../../src/models/backends/wheels.js";
import { installOnce } from "../../src/runtime/install-once.js";
import { folder, treemill } from "../support.js";
import { isBackendSkipped, packageWithoutAddons } from "./backend-support.js";
import { steps } from "./steps.js";
import { randomSamples, relativeError, specFor, tinySizes } from "./support.js";

afterEach(() => void vi.unstubAllEnvs());

const fromWheel = installedFolder("tensorflow");
const noWheel = isBackendSkipped("tensorflow") || (!process.env.CI && !existsSync(join(fromWheel, WHEELS_FOLDER)));

test.skipIf(noWheel)("tensorflow is built for each library, and a failure leaves the last build in use", async () => {
  const [libtensorflow, another] = [join(fromWheel, WHEELS_FOLDER), folder()];
  for (const part of ["lib", "include"]) symlinkSync(join(libtensorflow, part), join(another, part));
  const cache = folder();
  vi.stubEnv("TREEMILL_CACHE", cache);
  const first = join(cache, "backends", basename(fromWheel));
  mkdirSync(dirname(first));
  symlinkSync(fromWheel, first);

  const second = await setup("tensorflow", { libtensorflow });
  expect(second).not.toBe(first);
  expect(installedFolder("tensorflow")).toBe(second);
  expect(await setup("tensorflow")).toBe(first);

  vi.stubEnv("CXX", "no-such-compiler");
  await expect(setup("tensorflow", { libtensorflow: another })).rejects.toThrow("`no-such-compiler` does not run");
  expect(installedFolder("tensorflow")).toBe(first);
  expect(readdirSync(dirname(first)).filter((name) => name.includes(".part-"))).toEqual([]);

  const source = 'import { openBackend } from "treemill"; console.log((await openBackend()).description);';
  const run = spawnSync(process.execPath, ["--input-type=module", "--eval", source], {
    cwd: packageWithoutAddons(),
    env: { ...process.env, CC: "no-such-compiler" },
    encoding: "utf8",
  });
  expect(run).toMatchObject({ stdout: "tensorflow (libtensorflow 2.21.0, CPU)\n", stderr: "" });
});

test.skipIf(noWheel || isBackendSkipped("native"))("the wheel's library takes the steps that native does", async () => {
  await openBackend("tensorflow");
  const samples = randomSamples(6);
  const spec = specFor("code2seq", tinySizes.code2seq, samples);
  const [expected, actual] = [await steps("native", spec, [samples]), await steps("tensorflow", spec, [samples])];
  for (const [name, values] of expected.first) expect(relativeError(actual.first.get(name), values)).toBeLessThan(1e-4);
});

describe("before it downloads, setup", () => {
  test("names every tool that is missing", () => {
    const cache = folder();
    const env = { TREEMILL_CACHE: cache, PATH: folder(), CXX: "", MAKE: "" };
    const { status, stderr } = treemill(["setup", "tensorflow"], { env });
    expect(status).toBe(1);
    expect(stderr).toMatch(
      /\+\+` does not run. Install a C\+\+ compiler.*\n`make` does not.*\n`python3 -m pip` does not/,
    );
    expect(stderr).not.toContain("Downloading");
    expect(readdirSync(join(cache, "backends"))).toEqual([]);
  });

  test.each([
    ["tensorflow-gpu", "darwin-arm64", "23.1.0", /exist for linux-x64, and this machine is darwin-arm64/],
    ["tensorflow", "darwin-x64", "23.1.0", /this machine is darwin-x64.*--libtensorflow/],
    ["tensorflow", "darwin-arm64", "20.6.0", /needs macOS 12/],
    ["tensorflow", "win32-x64", "10.0.1", /use WSL/],
    ["tensorflow", "linux-x64", "2.9", /needs glibc 2.27, and this machine has 2.9/],
    ["tensorflow", "linux-arm64", undefined, /has another C library/],
  ])("refuses %s on %s %s", (name, platform, version, message) => {
    expect(() => wheelsFor(name, { platform, version })).toThrow(message);
  });

  test("clears away an install of the same thing that was killed", async () => {
    const cache = folder({ "a-1.part-x/large": "", "b-1.part-x/large": "" });
    await installOnce(join(cache, "a-1"), () => Promise.resolve());
    expect(readdirSync(cache).sort()).toEqual(["a-1", "b-1.part-x"]);
  });

  test("refuses a disk that is too small", async () => {
    const wheels = wheelsFor("tensorflow-gpu", { platform: "linux-x64", version: "2.27" });
    await expect(checkRoom([...wheels, { bytes: 0, unpackedBytes: 1e17 }], folder())).rejects.toThrow(
      /It needs 100000004.5 GB in .* is free.*TREEMILL_CACHE/,
    );
  });
});

describe.skipIf(process.platform !== "linux")("wheels", () => {
  const wheel = { name: "demo", version: "1.0", platform: "manylinux_2_27_x86_64", bytes: 5000, unpackedBytes: 1 };

  /** Makes this the only index that pip knows. */
  async function serve(respond) {
    const server = createServer(respond);
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void server.close());
    for (const name of Object.keys(process.env).filter((name) => name.startsWith("PIP_"))) vi.stubEnv(name, undefined);
    vi.stubEnv("PIP_CONFIG_FILE", devNull);
    vi.stubEnv("PIP_INDEX_URL", `http://127.0.0.1:${server.address().port}/`);
    vi.stubEnv("PIP_RETRIES", "1");
    vi.stubEnv("no_proxy", "127.0.0.1");
  }

  test("come from the user's index, whatever Python runs pip, and are laid out as TensorFlow looks for them", async () => {
    const places = {
      "tensorflow/libtensorflow_cc.so.2": "lib/libtensorflow.so",
      "tensorflow/libtensorflow_framework.so.2": "lib/libtensorflow_framework.so",
      "tensorflow/include/tensorflow/c/eager/c_api.h": "include/tensorflow/c/eager/c_api.h",
      "nvidia/cusolver/lib/libcusolver.so.11": "nvidia/cuda_runtime/lib/libcusolver.so.11",
      "nvidia/cuda_nvcc/bin/ptxas": "nvidia/cuda_nvcc/bin/ptxas",
    };
    const zip = new ZipFile();
    for (const name of [...Object.keys(places), "tensorflow/__init__.py"]) zip.addBuffer(Buffer.from(name), name);
    zip.addBuffer(Buffer.from("Metadata-Version: 2.1\nName: demo\nVersion: 1.0\n"), "demo-1.0.dist-info/METADATA");
    zip.addBuffer(Buffer.from("Wheel-Version: 1.0\n"), "demo-1.0.dist-info/WHEEL");
    zip.end();
    const [file, bytes] = [`demo-1.0-cp312-cp312-${wheel.platform}.whl`, await buffer(zip.outputStream)];
    await serve(({ url }, response) => {
      if (url.endsWith(".whl")) response.end(bytes);
      else response.writeHead(200, { "content-type": "text/html" }).end(`<!DOCTYPE html><a href="${file}">${file}</a>`);
    });

    const [prefix, seen] = [folder(), []];
    await installWheels([wheel], prefix, (progress) => seen.push(progress));
    for (const [name, place] of Object.entries(places)) expect(readFileSync(join(prefix, place), "utf8")).toBe(name);
    expect(statSync(join(prefix, "nvidia/cuda_nvcc/bin/ptxas")).mode & 0o100).toBe(0o100);
    expect(readdirSync(prefix).sort()).toEqual(["include", "lib", "nvidia"]);
    expect([seen[0], seen.at(-1)]).toEqual([0, 5000].map((done) => ({ name: "demo", bytes: done, totalBytes: 5000 })));
  });

  test.each([
    ["a broken connection", (request) => request.destroy(), /demo==1.0, since the connection failed/],
    ["an index that lacks one", (_, response) => response.writeHead(404).end(), /its index offers no such wheel/],
  ])("are not to be had with %s", async (_, respond, message) => {
    await serve(respond);
    await expect(installWheels([wheel], folder())).rejects.toThrow(message);
  });
});

describe("the card's description", () => {
  /** A machine with no card has no nvidia-smi, so this stands for one. */
  function withCards(...cards) {
    const echo = (field) => cards.map((card, at) => `echo "${field(card, at)}"`).join("; ");
    const rows = echo(([name, , driver], at) => `${name}, 81559 MiB, ${driver}, GPU-${at}abc`);
    const script = `#!/bin/sh\ncase $1 in *compute_cap) ${echo((card) => card[1])};; *) ${rows};; esac\n`;
    const bin = folder({ "nvidia-smi": script });
    chmodSync(join(bin, "nvidia-smi"), 0o755);
    vi.stubEnv("PATH", `${bin}${delimiter}${process.env.PATH}`);
    vi.stubEnv("CUDA_VISIBLE_DEVICES", undefined);
  }

  test.each([
    [["A100", "8.0", "535.54.03"], true, /^A100, GPU$/],
    [["H100", "9.0", "570.86.15"], true, /^H100, GPU; on a first run the driver compiles kernels/],
    [["H100", "9.0", "550.54.15"], true, /^H100, GPU; the H100 needs driver 555 or later, and has 550.54.15$/],
    [["H100", "9.0", "550.54.15"], false, /^H100, GPU$/],
  ])("of %j, with the wheel: %s", async (card, isOfWheel, description) => {
    withCards(card);
    expect(await describeCard(isOfWheel)).toMatch(description);
  });

  test("is of the first visible card, where that can be told", async () => {
    withCards(["H100", "9.0", "570.1"], ["A40", "8.6", "570.1"]);
    expect([firstVisibleCard(), await describeCard(false)]).toEqual(["0", "H100 or A40, GPU"]);
    vi.stubEnv("CUDA_VISIBLE_DEVICES", "GPU-1a,GPU-0a");
    expect([firstVisibleCard(), await describeCard(true)]).toEqual(["GPU-1a", "A40, GPU"]);
  });
});
