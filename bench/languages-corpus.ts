// Real code in each language but Java, from the registries, each through its usual client.
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { languageOf, languages } from "../src/languages/registry.js";
import { cacheFolder } from "../src/runtime/cache.js";
import { fingerprint } from "../src/runtime/install-once.js";
import { runProgram } from "../src/runtime/run-program.js";

export interface Source {
  readonly registry: keyof typeof downloaders;
  readonly name: string;
  /** Of a Debian package, the start of its version: Debian withdraws a revision when it makes the next. */
  readonly version: string;
  /** The folder to take. */
  readonly folder: string;
}

const from =
  (registry: Source["registry"]) =>
  (name: string, version: string, folder = "."): Source => ({ registry, name, version, folder });
export const [npm, debian, crate, goModule, wheel] = (["npm", "debian", "crate", "goModule", "wheel"] as const).map(
  from,
);

/** By language. */
export const sources: Readonly<Record<string, readonly Source[]>> = {
  py: [
    debian("libpython3.11-minimal", "3.11.2", "usr/lib/python3.11"),
    debian("libpython3.11-stdlib", "3.11.2", "usr/lib/python3.11"),
  ],
  js: [npm("eslint", "9.17.0", "lib"), npm("webpack", "5.97.1", "lib"), npm("semantic-ui-react", "2.1.5", "src")],
  ts: [
    npm("rxjs", "7.8.1", "src"),
    npm("@blueprintjs/core", "5.16.2", "src"),
    npm("ra-ui-materialui", "5.4.3", "src"),
    npm("@apollo/server", "4.11.3", "src"),
    npm("mobx", "6.13.5", "src"),
    npm("effect", "3.12.0", "src"),
  ],
  c: [crate("libgit2-sys", "0.17.0", "libgit2/src")],
  cpp: [npm("leveldown", "6.1.1", "deps"), npm("re2", "1.21.4", "vendor")],
  cs: [npm("react-native-windows", "0.57.2", "ReactWindows")],
  go: [goModule("golang.org/x/tools", "v0.28.0"), goModule("github.com/samber/lo", "v1.47.0")],
  php: [
    debian("php-illuminate-database", "8.83"),
    debian("php-illuminate-support", "8.83"),
    debian("php-symfony-console", "5.4"),
    debian("php-twig", "3.5"),
    debian("phpunit", "9.6"),
  ],
  rb: [debian("libruby3.1", "3.1", "usr/lib/ruby")],
  rs: [crate("tokio", "1.42.0", "src"), crate("regex-automata", "0.4.9", "src"), crate("syn", "2.0.90", "src")],
};

type Run = (program: string, ...args: string[]) => Promise<string>;

/** Each works in an empty folder, and returns where the package's files are. */
const downloaders = {
  async npm({ name, version }: Source, run: Run): Promise<string> {
    const tarball = await run("npm", "pack", "--silent", "--ignore-scripts", `${name}@${version}`);
    await run("tar", "xzf", tarball.trim());
    return "package";
  },
  async debian({ name, version }: Source, run: Run, scratch: string): Promise<string> {
    await run("apt-get", "download", `${name}=${version}*`);
    await run("dpkg-deb", "--extract", readdirSync(scratch)[0], "package");
    return "package";
  },
  async crate({ name, version }: Source, run: Run, scratch: string): Promise<string> {
    const manifest = `[package]\nname = "corpus"\n[lib]\npath = "lib.rs"\n[dependencies]\n${name} = "=${version}"\n`;
    writeFileSync(join(scratch, "Cargo.toml"), manifest);
    await run("cargo", "vendor", "--respect-source-config");
    return join("vendor", name);
  },
  async wheel({ name, version }: Source, run: Run): Promise<string> {
    await run(
      "python3",
      "-m",
      "pip",
      "install",
      "--no-deps",
      "--no-compile",
      "--target",
      "package",
      `${name}==${version}`,
    );
    return "package";
  },
  async goModule({ name, version }: Source, run: Run): Promise<string> {
    return (JSON.parse(await run("go", "mod", "download", "-json", `${name}@${version}`)) as { Dir: string }).Dir;
  },
};

/** Downloads a package into an empty folder, and returns where the source's files are. */
export async function download(source: Source, cwd: string): Promise<string> {
  const run: Run = (program, ...args) =>
    runProgram(program, args, { cwd, ifMissing: `It is needed to get ${source.name}.` });
  return resolve(cwd, await downloaders[source.registry](source, run, cwd), source.folder);
}

/** A folder with a project for each source, holding the language's files alone. Downloaded into the cache, once. */
export async function getLanguageCorpus(language: string, wanted = sources[language]): Promise<string> {
  const names = wanted.map(({ name, version }) => `${name.replaceAll("/", "-")}-${version}`);
  const folder = join(cacheFolder(), "bench", `${language}-${fingerprint([], JSON.stringify(wanted))}`);
  if (existsSync(folder)) return folder;
  mkdirSync(dirname(folder), { recursive: true });
  const scratch = mkdtempSync(`${folder}-`);
  try {
    for (const [at, source] of wanted.entries()) {
      const files = await download(source, mkdtempSync(join(scratch, "download-")));
      copySources(language, files, join(scratch, "corpus", names[at]));
    }
    renameSync(join(scratch, "corpus"), folder);
  } finally {
    rmSync(scratch, { recursive: true });
  }
  return folder;
}

export function sourceFilesIn(folder: string, language: string): string[] {
  const candidates = languages.filter(({ name }) => name === language);
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && languageOf(entry.name, candidates))
    .map((entry) => join(entry.parentPath, entry.name))
    .sort();
}

function copySources(language: string, folder: string, target: string): void {
  for (const file of sourceFilesIn(folder, language)) {
    // Go's tools keep code that is broken on purpose there.
    if (!file.includes("/testdata/")) cpSync(file, join(target, relative(folder, file)));
  }
}
