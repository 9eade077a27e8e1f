import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, realpathSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { setup } from "../../src/index.js";
import { installedFolder, tensorflowPackages } from "../../src/models/backends/packages.js";
import { folder } from "../support.js";
import { isBackendSkipped, packageWithoutAddons, tensorflowBackend } from "./backend-support.js";

/** A mirror that has no files. Returns the paths that it has been asked for. */
async function emptyMirror() {
  const asked = [];
  const server = createServer((request, response) => {
    asked.push(request.url);
    response.writeHead(404, { "content-length": 9 }).end("Not found");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  vi.stubEnv("TFJS_NODE_CDN_STORAGE", `http://127.0.0.1:${server.address().port}/`);
  vi.stubEnv("TFJS_NODE_BASE_URI", undefined);
  return asked;
}

test.skipIf(isBackendSkipped(tensorflowBackend))(
  "tensorflow is built for each library that is named, and a failed download leaves the last build in use",
  async () => {
    const deps = join(
      installedFolder(tensorflowBackend),
      "node_modules",
      tensorflowPackages[tensorflowBackend],
      "deps",
    );
    const libtensorflow = dirname(realpathSync(join(deps, "lib")));
    const another = folder();
    for (const part of ["lib", "include"]) symlinkSync(join(libtensorflow, part), join(another, part));
    vi.stubEnv("TREEMILL_CACHE", folder());
    onTestFinished(() => void vi.unstubAllEnvs());

    const first = await setup("tensorflow", { libtensorflow });
    const second = await setup("tensorflow", { libtensorflow: another });
    expect(second).not.toBe(first);
    expect(installedFolder("tensorflow")).toBe(second);
    expect(await setup("tensorflow", { libtensorflow })).toBe(first);

    const asked = await emptyMirror();
    await expect(setup("tensorflow")).rejects.toThrow(/could not download[^]*setup tensorflow --libtensorflow PREFIX/);
    expect(asked).toEqual([expect.stringContaining("libtensorflow")]);
    expect(installedFolder("tensorflow")).toBe(first);
    expect(readdirSync(dirname(first)).filter((name) => name.includes(".part-"))).toEqual([]);

    const source = 'import { openBackend } from "treemill"; console.log((await openBackend()).description);';
    const run = spawnSync(process.execPath, ["--input-type=module", "--eval", source], {
      cwd: packageWithoutAddons(),
      encoding: "utf8",
    });
    expect(run).toMatchObject({
      stdout: expect.stringMatching(/^tensorflow \(libtensorflow .*, CPU\)\n$/),
      stderr: "",
    });
  },
);
