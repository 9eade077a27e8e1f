// Compiles src/ and its plain JavaScript dependencies into a few files in dist/. Loading them module by module would
// cost as much as parsing 2 MB of Java.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

const root = join(import.meta.dirname, "..");
const dist = join(root, "dist");

mkdirSync(dist, { recursive: true });
for (const name of readdirSync(dist)) {
  if (name !== "types") rmSync(join(dist, name), { recursive: true });
}

/**
 * zod's messages in some fifty languages are a third of its size.
 * @type {import("esbuild").Plugin}
 */
const withoutTranslations = {
  name: "without translations",
  setup: (bundler) => bundler.onLoad({ filter: /zod.v4.locales.index\.js$/ }, () => ({ contents: "export {}" })),
};

/** @satisfies {import("esbuild").BuildOptions} */
const options = {
  absWorkingDir: root,
  outdir: dist,
  bundle: true,
  splitting: true,
  // These find files of their own at run time, or are large and seldom loaded.
  external: ["piscina", "antlr4ng", "antlr-ng", "java-parser", "esbuild", "@tensorflow/*", "vega", "vega-lite"],
  // For the bundled CommonJS packages.
  banner: {
    js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
  },
  format: "esm",
  platform: "node",
  target: "node20",
  // V8 builds the character sets of a literal with `\p` when it loads the file, even if the pattern is never used.
  supported: { "regexp-unicode-property-escapes": false },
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
    entryPoints: {
      index: "src/index.ts",
      cli: "src/cli/main.ts",
      "batch-worker": "src/models/training/batch-worker.ts",
      "study-step": "src/study/step-process.ts",
    },
  }),
  // Apart, or every thread would load it in some thirty pieces that it shares with the rest.
  build({ ...options, entryPoints: { worker: "src/mine/worker.ts" }, chunkNames: "worker-[hash]" }),
]);
const inputs = results.flatMap(({ metafile }) => Object.keys(metafile.inputs));

const bundledPackages = new Set(
  inputs.flatMap((path) => /^(?:\.\.\/|.*node_modules\/)(?:@[^/]+\/)?[^/]+/.exec(path) ?? []),
);
const licences = [...bundledPackages].sort().flatMap((folder) =>
  readdirSync(join(root, folder))
    .filter((name) => /^licen[cs]e/i.test(name))
    .map((name) => `# ${folder.replace(/.*node_modules\//, "")}\n\n${readFileSync(join(root, folder, name), "utf8")}`),
);
writeFileSync(join(dist, "BUNDLED-LICENSES.txt"), licences.join("\n"));
