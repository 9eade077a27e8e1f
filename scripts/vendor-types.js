// The library's types are made from zod's. zod is bundled and so not installed, and its declarations go with ours.
import { cpSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";

const root = join(import.meta.dirname, "..");
const types = join(root, "dist", "types");
const [installed, copy] = [join(root, "node_modules", "zod"), join(types, "zod")];

cpSync(join(installed, "v4"), join(copy, "v4"), {
  recursive: true,
  filter: (path) => path.endsWith(".d.cts") || statSync(path).isDirectory(),
});
for (const name of ["index.d.cts", "LICENSE"]) cpSync(join(installed, name), join(copy, name));

for (const name of readdirSync(types, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".d.ts"))) {
  const file = join(types, name);
  const specifier = `./${relative(dirname(file), join(copy, "index.cjs")).replaceAll("\\", "/")}`;
  writeFileSync(file, readFileSync(file, "utf8").replace(/(?<=from |import\()"zod"/g, JSON.stringify(specifier)));
}
