// Compiles src/ and its plain JavaScript dependencies into a few files in dist/. Loading them module by module would
// cost as much as parsing 2 MB of Java.
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { build } from "esbuild";
import { licencesOf } from "./licences.js";
import { vendorPackages } from "./vendor.js";

const root = join(import.meta.dirname, "..");
const dist = join(root, "dist");
const { dependencies } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));

mkdirSync(dist, { recursive: true });
for (const name of readdirSync(dist)) {
  if (name !== "types" && name !== "vendor") rmSync(join(dist, name), { recursive: true });
}

/**
 * zod's messages in some fifty languages are a third of its size.
 * @type {import("esbuild").Plugin}
 */
const withoutTranslations = {
  name: "without translations",
  setup: (bundler) => bundler.onLoad({ filter: /zod.v4.locales.index\.js$/ }, () => ({ contents: "export {}" })),
};

/**
 * esbuild makes a chunk for each set of entry points that share a file, and every `import()` is an entry point. That
 * would cut the code for mining, which every command loads, into 80 pieces. So each is made to import all of it.
 * @type {import("esbuild").Plugin}
 */
const withOneCore = {
  name: "with one core",
  setup(bundler) {
    const namespace = "with-core";
    bundler.onResolve({ filter: /^\./ }, ({ kind, path, resolveDir }) => {
      const file = relative(root, join(resolveDir, path));
      const isEntry = kind === "entry-point" || kind === "dynamic-import";
      const loadsCoreLater = file === join("src", "cli", "start.ts");
      return isEntry && file.startsWith("src") && !loadsCoreLater ? { namespace, path: file } : undefined;
    });
    bundler.onLoad({ filter: /./, namespace }, ({ path }) => {
      const from = `from ${JSON.stringify(`./${path}`)};`;
      // `export *` leaves it out.
      const hasDefault = /^export default\b/m.test(readFileSync(join(root, path.replace(/\.js$/, ".ts")), "utf8"));
      const exported = `export * ${from}${hasDefault ? ` export { default } ${from}` : ""}`;
      return {
        contents: `import "./src/mine/mine.js"; import "./src/mine/settings/load.js"; ${exported}`,
        resolveDir: root,
      };
    });
  },
};

/** @satisfies {import("esbuild").BuildOptions} */
const options = {
  absWorkingDir: root,
  outdir: dist,
  bundle: true,
  splitting: true,
  // `dependencies` are installed, since they find files of their own at run time. Vega and TensorFlow.js name the last
  // two only for what treemill never asks of them: a bitmap, and a download.
  external: [...Object.keys(dependencies), "canvas", "node-fetch"],
  // Where TensorFlow.js looks for its WebAssembly.
  define: { __dirname: "import.meta.dirname" },
  // For the bundled CommonJS packages.
  banner: {
    js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
  },
  format: "esm",
  platform: "node",
  target: "node20",
  // V8 builds the character sets of a literal with `\p` when it loads the file, even if the pattern is never used.
  // This makes each such literal a call. esbuild's own switch for `\p` misses those within brackets.
  supported: { "regexp-sticky-and-unicode-flags": false },
  sourcemap: true,
  sourcesContent: false,
  metafile: true,
  minifyWhitespace: true,
  plugins: [withoutTranslations],
  tsconfigRaw: { compilerOptions: { verbatimModuleSyntax: true, useDefineForClassFields: false } },
};

const results = await Promise.all([
  build({
    ...options,
    entryPoints: { index: "./src/index.ts", cli: "./src/cli/start.ts", "study-step": "./src/study/step-process.ts" },
    plugins: [...options.plugins, withOneCore],
  }),
  // Apart, so that a thread loads only what it needs.
  build({ ...options, entryPoints: { worker: "src/mine/worker.ts" }, chunkNames: "worker-[hash]" }),
  build({
    ...options,
    entryPoints: {
      "network-worker": "src/models/threads/network-worker.ts",
      "counting-worker": "src/models/threads/counting-worker.ts",
    },
    chunkNames: "network-[hash]",
  }),
]);

for (const name of ["tfjs-backend-wasm.wasm", "tfjs-backend-wasm-simd.wasm"])
  cpSync(join(root, "node_modules", "@tensorflow", "tfjs-backend-wasm", "dist", name), join(dist, name));
vendorPackages();

const inputs = results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
writeFileSync(join(dist, "BUNDLED-LICENSES.txt"), licencesOf(inputs.map((path) => join(root, path))));
