import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { afterAll, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { openBackend, setup, train, UsageError } from "../../src/index.js";
import { buildFolder, currentFile, installedFolder } from "../../src/models/backends/packages.js";
import { resolveTrainingConfig } from "../../src/models/resolve-config.js";
import { folder, root, treemill } from "../support.js";
import { isBackendSkipped, packageWithoutAddons, tensorflowBackend, testedBackends } from "./backend-support.js";
import { classOf, quick, workspace } from "./corpus.js";

const otherBackends = testedBackends.filter((name) => name !== "native");

const model = mkdtempSync(join(tmpdir(), "treemill-test-"));
afterAll(() => rmSync(model, { recursive: true }));
beforeEach(async () => {
  if (readdirSync(model).length === 0)
    await train((await workspace()).dataset, model, quick("code2vec", { epochs: 20 }));
});

/** Runs a user's script on the built library, in a process of its own, which must end by itself. */
function script(body, env = {}, cwd = root) {
  const source = `
    import { loadModel, openBackend } from "treemill";
    const onWarning = (message) => message.startsWith("tree_sitter") || console.log("warning:", message);
    const use = async (backend) => {
      const model = await loadModel(${JSON.stringify(model)}, { backend, onWarning });
      const [{ prediction }] = await model.predict([${JSON.stringify(classOf("Size", ["get"]))}]);
      console.log(model.backend.description, "gives", prediction);
      await model.close();
    };
    const attempt = (wanted) => use(wanted).catch((error) => console.log(error.name, error.message));
    ${body}`;
  const { status, stdout, stderr } = spawnSync(process.execPath, ["--input-type=module", "--eval", source], {
    cwd,
    encoding: "utf8",
    env: { ...process.env, TREEMILL_GPU: "", CC: "no-such-compiler", ...env },
    timeout: 100_000,
  });
  // Dawn writes these about lavapipe's limits, and has no setting that stops it.
  return { status, stdout, stderr: stderr.replace(/^Warning: maxDynamic.* artificially reduced .*\n/gm, "") };
}

/** A cache with some of the real backends, and with others whose packages have gone. */
function cacheWith({ working = [], broken = [] }) {
  const real = working.map((name) => [name, installedFolder(name)]);
  const cache = folder();
  vi.stubEnv("TREEMILL_CACHE", cache);
  onTestFinished(() => void vi.unstubAllEnvs());
  for (const [name, source] of [...real, ...broken.map((name) => [name])]) {
    mkdirSync(buildFolder(name), { recursive: true });
    writeFileSync(join(buildFolder(name), "package.json"), "{}");
    writeFileSync(currentFile(name), basename(buildFolder(name)));
    if (source) symlinkSync(join(source, "node_modules"), join(buildFolder(name), "node_modules"));
  }
}

const onCpu = { TREEMILL_GPU: "none" };
const otherTensorflow = tensorflowBackend === "tensorflow" ? "tensorflow-gpu" : "tensorflow";
const noTensorflow = isBackendSkipped(tensorflowBackend);
const noWebGpu = isBackendSkipped("webgpu-software");

describe.for(otherBackends)("%s", (choice) => {
  test.skipIf(isBackendSkipped(choice)).each([
    ["process.exitCode = 3", 3, /^$/],
    ['throw new Error("a crash")', 1, /a crash/],
  ])("starts in silence, and after `%s` the status is %i", (ending, status, stderr) => {
    expect(script(`await use("${choice}"); ${ending};`, onCpu)).toEqual({
      status,
      stdout: expect.stringMatching(new RegExp(`^${choice.replace("-software", "")} \\(.+\\) gives get\\|size\\n$`)),
      stderr: expect.stringMatching(stderr),
    });
  });
});

test.skipIf(noTensorflow || noWebGpu).each([[otherBackends], [otherBackends.toReversed()]])(
  "a process switches between %j",
  (choices) => {
    const run = script(`for (const wanted of ${JSON.stringify([...choices, ...choices])}) await use(wanted);`, onCpu);
    expect(run).toMatchObject({ status: 0, stderr: "" });
    const names = choices.map((choice) => choice.replace("-software", ""));
    expect(run.stdout.match(/^\S+(?=.* gives get\|size$)/gm)).toEqual([...names, ...names]);
  },
);

test("importing the library does not load TensorFlow.js", () => {
  const source = 'import "treemill"; console.log("_tfengine" in globalThis); await import("@tensorflow/tfjs-core");';
  const args = ["--input-type=module", "--eval", `${source} console.log("_tfengine" in globalThis);`];
  expect(spawnSync(process.execPath, args, { cwd: root, encoding: "utf8" }).stdout).toBe("false\ntrue\n");
});

describe("auto", () => {
  const noGpu = { CUDA_VISIBLE_DEVICES: "-1" };
  const withoutAddons = () => script("await use();", noGpu, packageWithoutAddons());

  test.skipIf(noTensorflow || isBackendSkipped("native"))(
    "takes treemill's own kernels over libtensorflow on a CPU",
    () => {
      expect(script("console.log((await openBackend()).name);", noGpu)).toEqual({
        status: 0,
        stdout: "native\n",
        stderr: "",
      });
    },
  );

  test.skipIf(isBackendSkipped("native"))("tries a GPU before its own kernels, unless TREEMILL_GPU is none", () => {
    cacheWith({ broken: ["webgpu"] });
    expect(script("await use();").stdout).toMatch(
      /^warning: The backend webgpu did not start[^]*\nnative .* gives get\|size\n$/,
    );
    expect(script("await use();", { TREEMILL_GPU: "none" }).stdout).toMatch(/^native .* gives get\|size\n$/);
  });

  test.skipIf(noWebGpu)("takes no CPU in a Slurm job that has a GPU, and says what each backend lacks", () => {
    cacheWith({ working: ["webgpu"], broken: ["tensorflow-gpu"] });
    const job = { SLURM_STEP_GPUS: "0" };
    expect(script('await attempt(); process.env.TREEMILL_GPU = "none"; await use();', job).stdout).toMatch(
      /^TreemillError Slurm gave this job a GPU.*\n.*only the software.*\n.*tensorflow-gpu did not start[^]*TREEMILL_GPU=none.\n.* gives get\|size\n$/,
    );
  });

  test("takes wasm where nothing is installed", () => {
    cacheWith({});
    expect(withoutAddons().stdout).toMatch(/^wasm \(WebAssembly.*\) gives get\|size\n$/);
  });

  test("warns of each installed backend that does not load", () => {
    cacheWith({ broken: ["tensorflow-gpu", "tensorflow", "webgpu"] });
    const { stdout } = withoutAddons();
    expect(stdout.match(/(?<=^warning: The backend )\S+/gm)).toEqual(["webgpu", "tensorflow-gpu", "tensorflow"]);
    expect(stdout).toMatch(/treemill setup webgpu` again[^]*\nwasm .* gives get\|size\n$/);
  });

  test.skipIf(noTensorflow)("prefers libtensorflow to wasm, and says where it runs", () => {
    cacheWith({ working: [tensorflowBackend] });
    const { stdout } = withoutAddons();
    const place = tensorflowBackend === "tensorflow" ? "CPU" : "CPU: no GPU was found";
    expect(stdout.replace(/2\.\d+\.\d+/, "2")).toBe(
      `${tensorflowBackend} (libtensorflow 2, ${place}) gives get|size\n`,
    );
  });

  test.skipIf(noWebGpu)("passes over a software adapter", () => {
    cacheWith({ working: ["webgpu"] });
    expect(withoutAddons().stdout).toMatch(/^warning: .*ask for webgpu-software[^]*\nwasm .* gives get\|size\n$/);
  });
});

describe("a backend that is asked for", () => {
  test("is matched loosely", async () => {
    expect(await openBackend("WASM")).toMatchObject({ name: "wasm" });
    await expect(openBackend("tensorflw")).rejects.toThrow(UsageError);
    await expect(openBackend("tensorflw")).rejects.toThrow('Did you mean "tensorflow"?');
  });

  test.each([
    ["cuda", "tensorflow-gpu"],
    ["CUDA:0", "tensorflow-gpu"],
    ["mps", "webgpu"],
    ["cpu", "native"],
  ])("as %s gets the advice %s, in a config too", async (backend, meant) => {
    await expect(openBackend(backend)).rejects.toThrow(`Did you mean "${meant}"?`);
    expect(() => resolveTrainingConfig({ model: "code2seq", backend })).toThrow(`Did you mean "${meant}"?`);
  });

  test.each([
    ["tensorflow", "tensorflow"],
    ["TensorFlow_GPU", "tensorflow-gpu"],
    ["webgpu", "webgpu"],
    ["webgpu-software", "webgpu"],
  ])("%s is an error where it is not installed", async (wanted, name) => {
    cacheWith({});
    await expect(openBackend(wanted)).rejects.toThrow(`Run \`treemill setup ${name}\``);
  });

  test("native is an error where it cannot be built", () => {
    cacheWith({});
    expect(script('await attempt("native");', {}, packageWithoutAddons()).stdout).toContain(
      "The backend native cannot be built: no-such-compiler was not found. Install a C compiler",
    );
  });

  test.skipIf(noTensorflow)("is not stood in for by the other native package, nor loaded beside it", () => {
    cacheWith({ working: [tensorflowBackend], broken: [otherTensorflow] });
    const lines = script(
      `await use("${tensorflowBackend}"); await attempt("${otherTensorflow}"); process.env.TREEMILL_GPU = ""; await use();`,
      onCpu,
      packageWithoutAddons(),
    ).stdout;
    expect(lines.split("\n")).toEqual([
      expect.stringMatching(/gives get\|size$/),
      expect.stringContaining(`${otherTensorflow} cannot be used in a process that has loaded ${tensorflowBackend}`),
      expect.stringContaining(`${tensorflowBackend} (`),
      "",
    ]);
  });

  test.skipIf(noTensorflow || tensorflowBackend !== "tensorflow-gpu")("tensorflow-gpu fails without a GPU", () => {
    expect(script('await attempt("tensorflow-gpu");', { CUDA_VISIBLE_DEVICES: "-1" }).stdout).toMatch(
      /^TreemillError .*2\.\d+\.\d+.* has no GPU to run on.*nvidia-smi.*\n.*TREEMILL_GPU=none.\n$/,
    );
  });

  test("is refused for training if it would leave a Slurm job's GPU idle", () => {
    const cwd = folder({
      "s.yaml": "inputDir: .\noutputDir: out\nparsers: [jdt]\nmodels: [{ name: code2seq, backend: wasm }]",
    });
    const env = { SLURM_GPUS_ON_NODE: "1", TREEMILL_GPU: "" };
    for (const args of [
      ["train", "data", "-o", "out", "--backend", "wasm"],
      ["compare", "s.yaml"],
    ]) {
      const { status, stderr } = treemill(args, { cwd, env });
      expect([status, stderr]).toEqual([1, expect.stringMatching(/gave this job a GPU.*\n.*wasm runs on the CPU/)]);
    }
    expect(readdirSync(cwd)).toEqual(["s.yaml"]);
  });

  test.skipIf(noWebGpu)("webgpu does not take a software adapter, even one that is open", () => {
    const { stdout } = script('await use("webgpu-software"); await attempt("webgpu");');
    expect(stdout).toMatch(/a software adapter\) gives get\|size\nTreemillError .*No GPU was found, only the software/);
  });

  test.skipIf(noWebGpu)("webgpu takes the adapter that TREEMILL_GPU names, or lists them", () => {
    const named = (name) => script('await attempt("webgpu-software");', { TREEMILL_GPU: name }).stdout;
    expect(named("llvmpipe")).toMatch(/^webgpu \(llvmpipe.* gives get\|size\n$/);
    expect(named("Voodoo")).toMatch(/^TreemillError .*TREEMILL_GPU[^]*Voodoo[^]*llvmpipe/);
  });

  test.skipIf(noWebGpu)("webgpu says so where there is no adapter", () => {
    const { stdout } = script('await attempt("webgpu");', { VK_ICD_FILENAMES: join(folder(), "none.json") });
    expect(stdout).toMatch(/^TreemillError .*No GPU was found\. Check its driver/);
  });
});

describe("setup refuses", () => {
  test.each([
    [["tensorflow", "--libtensorflow", "."], /has no lib\/libtensorflow.* and no include/],
    [["webgpu", "--libtensorflow", "."], /applies only to tensorflow/],
    [["--all", "--libtensorflow", "."], /applies only to tensorflow/],
    [["tensorflow-gpus"], /Did you mean "tensorflow-gpu"/],
  ])("%j", (args, message) => {
    const cache = folder();
    const run = treemill(["setup", ...args], { cwd: cache, env: { TREEMILL_CACHE: cache } });
    expect(run).toMatchObject({ status: 2, stdout: "", stderr: expect.stringMatching(message) });
    expect(readdirSync(cache)).toEqual([]);
  });

  test("the same through the library", async () => {
    await expect(setup("tensorflow", { libtensorflow: folder() })).rejects.toThrow("has no lib/libtensorflow");
  });
});
