import { spawnSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { findPython, pythonProgram } from "../../src/runtime/python.js";
import { runProgram } from "../../src/runtime/run-program.js";
import { folder, isInstalled } from "../support.js";

afterEach(() => vi.unstubAllEnvs());

const node = (script, args = [], options = {}) =>
  runProgram(process.execPath, ["--eval", script, ...args], { ifMissing: "", ...options });

describe("a program", () => {
  test("gets its arguments as they are", async () => {
    const args = ["a b", '"$HOME" & %PATH%', "", "é😀"];
    expect(JSON.parse(await node("console.log(JSON.stringify(process.argv.slice(1)))", args))).toEqual(args);
  });

  test("that reads its input does not wait for any", async () => {
    expect(await node("console.log(fs.readFileSync(0).length)")).toBe("0\n");
  });

  test("that is missing is named, with what to do", async () => {
    await expect(runProgram("no-such-program", [], { ifMissing: "Install it." })).rejects.toThrow(
      "no-such-program was not found. Install it.",
    );
  });

  test("that fails gives its last words, or else its status", async () => {
    await expect(node("console.error('no disk'); process.exit(3)")).rejects.toMatchObject({
      message: expect.stringMatching(/failed:\nno disk$/),
      cause: { stdout: "", stderr: "no disk\n" },
    });
    await expect(node("process.exit(3)")).rejects.toThrow("It exited with status 3.");
  });

  test("that hangs is stopped", async () => {
    await expect(node("setInterval(() => {}, 1000)", [], { timeout: 50 })).rejects.toThrow("killed by SIGTERM");
  });
});

describe.skipIf(!isInstalled("python3") && !process.env.CI)("Python", () => {
  const real = () => {
    const { stdout } = spawnSync("python3", ["-c", "import sys; print(sys.executable)"], { encoding: "utf8" });
    return `#!/bin/sh\nexec "${stdout.trim()}" "$@"\n`;
  };
  const [failing, silent] = ["#!/bin/sh\nexit 1\n", "#!/bin/sh\n"];

  test.each([
    ["python3", "it has both names", () => ({ python3: real(), python: real() })],
    ["python", "it has only that name", () => ({ python: real() })],
    ["python", "python3 is too old or a stub", () => ({ python3: failing, python: real() })],
    [undefined, "neither name is a Python", () => ({ python3: silent, python: failing })],
  ])("is found as %s where %s", (name, _, programs) => {
    const files = programs();
    const bin = folder(files);
    for (const file of Object.keys(files)) chmodSync(join(bin, file), 0o755);
    vi.stubEnv("PATH", bin);
    expect(findPython()?.program).toBe(name);
    expect(pythonProgram()).toBe(name ?? "python3");
    if (name) expect(findPython().release).toMatch(/^CPython 3\.\d+/);
  });
});
