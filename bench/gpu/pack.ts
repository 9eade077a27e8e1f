// Writes a folder that runs the GPU benchmark on a Linux machine with no network, no Node and no compiler.
import { chmodSync, cpSync, mkdirSync, readdirSync, realpathSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { buildSync } from "esbuild";
import { packageRoot } from "../../src/core/package.js";
import { buildKernelsAddon } from "../../src/models/backends/native/addon.js";
import { currentFile } from "../../src/models/backends/packages.js";
import { setup } from "../../src/models/setup.js";
import { cacheFolder } from "../../src/runtime/cache.js";
import { fingerprint, installOnce } from "../../src/runtime/install-once.js";
import { runProgram } from "../../src/runtime/run-program.js";
import { getMavenCorpus } from "../maven-corpus.js";
import { scratch } from "../measure.js";
import { check, line } from "../report.js";

// What mining Java and training load, besides the bundle.
const PACKAGES = ["piscina", "node-gyp-build", "picomatch"];
const OWN_FILES = ["package.json", "bin", "dist", "bench/configs", "bench/pytorch"];
const PLATFORM = `${process.platform}-${process.arch}`;
const NOT_NEEDED = new RegExp(
  String.raw`\.(map|ts|c|pyc|min\.js)$|/dist/types$|/dist/vendor/(?!tree-sitter-java(/|$))|/(prebuilds|webgpu/dist)/(?!${PLATFORM})`,
);

const RUN = `#!/bin/sh
# Unpacks the archives beside it, and runs the benchmark. --help lists its options.
set -e
here=$(cd "$(dirname "$0")" && pwd)
if [ ! -d "$here/treemill" ]; then
  mkdir -p "$here/unpacking"
  for archive in "$here"/*.tar.xz; do tar -xJf "$archive" -C "$here/unpacking"; done
  mv "$here/unpacking" "$here/treemill"
fi
TREEMILL_CACHE="$here/treemill/cache" exec "$here/treemill/node" "$here/treemill/bench/gpu/standalone.js" "$@"
`;

export async function packGpuBenchmark(folder: string): Promise<void> {
  mkdirSync(folder, { recursive: true });
  const [corpus, dawn] = [await getMavenCorpus(), await setup("webgpu")];
  const addons = [await setup("native"), await buildKernelsAddon("inCache")];
  const lockFile = join(packageRoot, "package-lock.json");
  // The first two take minutes to compress, and seldom change.
  const archives = [
    await cached("corpus", basename(corpus), (to) => copy(corpus, join(to, "corpus"))),
    await cached("runtime", fingerprint([lockFile], [process.version, dawn, ...PACKAGES].join()), (to) =>
      copyRuntime(dawn, to),
    ),
  ];
  for (const archive of archives) cpSync(archive, join(folder, basename(archive)));
  await compress(join(folder, "treemill.tar.xz"), (to) => copyTreemill(addons, to));
  writeFileSync(join(folder, "run"), RUN);
  chmodSync(join(folder, "run"), 0o755);
  const files = readdirSync(folder).map((name) => statSync(join(folder, name)));
  check("MB", files.reduce((sum, { size }) => sum + size, 0) / 1e6, { atMost: 60 });
  line("on a machine with a card", join(folder, "run"));
}

type Fill = (folder: string) => void | Promise<void>;

async function cached(name: string, key: string, fill: Fill): Promise<string> {
  const folder = join(cacheFolder(), "bench", `gpu-${name}-${key}`);
  await installOnce(folder, (part) => compress(join(part, `${name}.tar.xz`), fill));
  return join(folder, `${name}.tar.xz`);
}

async function compress(archive: string, fill: Fill): Promise<void> {
  const folder = join(scratch, basename(archive));
  mkdirSync(folder);
  await fill(folder);
  await runProgram("tar", ["--sort=name", "-cJf", archive, "-C", folder, "."], { ifMissing: "It needs xz too." });
}

function copy(from: string, to: string): void {
  cpSync(from, to, { recursive: true, dereference: true, filter: (path) => !NOT_NEEDED.test(path) });
}

async function copyRuntime(dawn: string, to: string): Promise<void> {
  copy(process.execPath, join(to, "node"));
  for (const path of [dawn, currentFile("webgpu")]) copy(path, join(to, "cache", relative(cacheFolder(), path)));
  const cwd = dirname(realpathSync(join(packageRoot, "node_modules")));
  const selector = PACKAGES.map((name) => `#${name}, #${name} *`).join(", ");
  const found = await runProgram("npm", ["query", selector], { cwd, ifMissing: "It comes with Node." });
  for (const { location } of JSON.parse(found) as { location: string }[]) copy(join(cwd, location), join(to, location));
}

function copyTreemill(addons: readonly string[], to: string): void {
  for (const name of OWN_FILES) copy(join(packageRoot, name), join(to, name));
  // An addon is found by a hash of all its sources.
  cpSync(join(packageRoot, "adapters"), join(to, "adapters"), { recursive: true });
  for (const addon of addons) copy(addon, join(to, "native", basename(addon)));
  buildSync({
    absWorkingDir: join(packageRoot, "bench"),
    entryPoints: ["gpu/standalone.ts", "training-steps.ts"],
    outdir: join(to, "bench"),
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    external: [...PACKAGES, "@tensorflow/*", "canvas"],
    banner: { js: 'import { createRequire as from } from "node:module"; const require = from(import.meta.url);' },
  });
}
