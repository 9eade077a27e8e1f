import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { fetchPackage, findFetched, pinned } from "../../src/runtime/fetch-package.js";
import { folder, root } from "../support.js";

const wanted = { name: "@made/grammar", version: "1.2.3" };

/** An empty cache, and a registry on this machine that has `wanted`, with an install script. */
async function withRegistry() {
  const manifest = { ...wanted, scripts: { postinstall: "node --eval \"fs.writeFileSync('ran', '')\"" } };
  const home = folder({ "package/package.json": JSON.stringify(manifest) });
  const tarball = execFileSync("tar", ["-czf", "-", "package"], { cwd: home });
  const downloads = [];
  const server = createServer(({ url }, response) => {
    const dist = { tarball: `${address}/a.tgz`, shasum: createHash("sha1").update(tarball).digest("hex") };
    if (url === "/a.tgz") downloads.push(response.end(tarball));
    else if (decodeURIComponent(url) !== `/${wanted.name}`) response.writeHead(404).end();
    else response.end(JSON.stringify({ name: wanted.name, versions: { [wanted.version]: { ...manifest, dist } } }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const address = `http://127.0.0.1:${server.address().port}`;
  const settings = { registry: address, cache: join(home, "npm"), update_notifier: "false", noproxy: "127.0.0.1" };
  for (const [name, value] of Object.entries(settings)) vi.stubEnv(`npm_config_${name}`, value);
  vi.stubEnv("TREEMILL_CACHE", join(home, "cache"));
  onTestFinished(() => void (vi.unstubAllEnvs(), server.close()));
  return { downloads, packages: join(home, "cache", "packages") };
}

test("a package is fetched once, however many ask, and its script is not run", async () => {
  const { downloads } = await withRegistry();
  expect(findFetched(wanted)).toBeUndefined();
  const [first, second] = await Promise.all([fetchPackage(wanted), fetchPackage(wanted)]);
  expect([second, findFetched(wanted), downloads.length]).toEqual([first, first, 1]);
  expect(JSON.parse(readFileSync(join(first, "package.json"), "utf8"))).toMatchObject(wanted);
  expect(existsSync(join(first, "ran"))).toBe(false);
});

test("a copy beside treemill is taken only if it is the same release, and a failure leaves nothing", async () => {
  const { packages } = await withRegistry();
  expect(await fetchPackage(pinned("antlr-ng"))).toBe(join(root, "node_modules", "antlr-ng"));
  await expect(fetchPackage({ name: "antlr-ng", version: "0.0.1" })).rejects.toThrow(
    "antlr-ng@0.0.1 could not be fetched",
  );
  expect(readdirSync(packages)).toEqual([]);
});
