// Copies into dist/vendor what treemill needs of tree-sitter and its grammars. As dependencies, they would take 290 MB,
// mostly C sources, and each has an install script.
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join, sep } from "node:path";
import picomatch from "picomatch";

const root = join(import.meta.dirname, "..");
const vendor = join(root, "dist", "vendor");

const GRAMMARS = ["c", "c-sharp", "cpp", "go", "java", "javascript", "php", "python", "ruby", "rust", "typescript"];
// A prebuild runs on treemill's addon, which is not built on Windows.
const OF_GRAMMAR = ["*.wasm", "{,*/}src/node-types.json", "prebuilds/{linux,darwin}-*/*.node"];

/** The files to take, besides the licence, by package. */
const WANTED = {
  ...Object.fromEntries(GRAMMARS.map((name) => [`tree-sitter-${name}`, OF_GRAMMAR])),
  "tree-sitter-runtime": ["vendor/tree-sitter/lib/{src,include}/**"],
};

const ELF_MACHINE_AT = 18;
const ELF_X64 = 62;

/**
 * Some packages' `linux-arm64` prebuilds are x86-64 code, which no machine would load.
 * @param {string} file
 */
function isMislabelled(file) {
  return file.includes(`${sep}linux-arm64${sep}`) && readFileSync(file).readUInt16LE(ELF_MACHINE_AT) === ELF_X64;
}

/**
 * What Node and treemill read of a package.json. Its scripts and dependencies do not hold for the copy.
 * @param {string} name
 */
function manifestOf(name) {
  const { version, license, repository } = JSON.parse(
    readFileSync(join(root, "node_modules", name, "package.json"), "utf8"),
  );
  return { name, version, license, repository };
}

/** Does nothing if the copies are those of the installed versions, since they are 80 MB. */
export function vendorPackages() {
  const stampFile = join(vendor, ".stamp");
  const stamp = JSON.stringify([readFileSync(import.meta.filename, "utf8"), Object.keys(WANTED).map(manifestOf)]);
  if (existsSync(stampFile) && readFileSync(stampFile, "utf8") === stamp) return;
  rmSync(vendor, { recursive: true, force: true });
  for (const [name, patterns] of Object.entries(WANTED)) {
    const [from, to] = [join(root, "node_modules", name), join(vendor, name)];
    const isWanted = picomatch(["LICENSE", ...patterns], { windows: sep === "\\" });
    for (const file of readdirSync(from, { recursive: true, encoding: "utf8" }).filter((file) => isWanted(file))) {
      if (statSync(join(from, file)).isFile() && !isMislabelled(join(from, file)))
        cpSync(join(from, file), join(to, file));
    }
    writeFileSync(join(to, "package.json"), JSON.stringify(manifestOf(name)));
  }
  writeFileSync(stampFile, stamp);
}
