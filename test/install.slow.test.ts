import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { contents, examples, isInstalled, mined, root } from "./support.js";

const scratch = mkdtempSync(join(tmpdir(), "treemill-install-"));
const repository = join(scratch, "repository");
let tarball, expected;

// npm passes its own run's settings down, such as where the project is.
const userEnv = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("npm_")));

function run(program, args, cwd, env = {}) {
  const result = spawnSync(program, args, {
    cwd,
    encoding: "utf8",
    env: { ...userEnv, TREEMILL_CACHE: join(cwd, "cache"), ...env },
  });
  expect(result.status, result.stdout + result.stderr).toBe(0);
  return result;
}

beforeAll(() => {
  const listed = run("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], root).stdout.split("\0");
  for (const name of listed.filter((file) => file && existsSync(join(root, file))))
    cpSync(join(root, name), join(repository, name));
  run("git", ["init", "--quiet"], repository);
  run("git", ["add", "."], repository);
  run(
    "git",
    ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "commit", "--quiet", "-m", "Test"],
    repository,
  );
});

afterAll(() => rmSync(scratch, { recursive: true }));

/**
 * The real compilers, without optimizing, and behind ccache if there is one. Every route compiles the same addons, and
 * where the `tree-sitter` package's own binary does not load, that too. The fresh clone builds as users do.
 */
function quickCompilers() {
  const launcher = isInstalled("ccache") ? "ccache" : "";
  const wrap = (name, compiler) => {
    writeFileSync(join(scratch, name), `#!/bin/sh\nexec ${launcher} ${compiler} "$@" -O0\n`, { mode: 0o755 });
    return join(scratch, name);
  };
  const [CC, CXX] = [wrap("cc", process.env.CC || "cc"), wrap("c++", process.env.CXX || "c++")];
  return { CC, CXX, CCACHE_DIR: join(scratch, "ccache") };
}

const lastProjects = new Map();

/** A second install with the same flags takes over the first's dependencies, which are 480 MB and would be the same. */
function newProject(flags) {
  const [project, earlier] = [mkdtempSync(join(scratch, "project-")), lastProjects.get(flags.join())];
  lastProjects.set(flags.join(), project);
  writeFileSync(join(project, "package.json"), "{}");
  if (earlier) {
    renameSync(join(earlier, "node_modules"), join(project, "node_modules"));
    for (const name of [".bin/treemill", "treemill", ".package-lock.json"])
      rmSync(join(project, "node_modules", name), { recursive: true });
  }
  return project;
}

function install(specifier, flags, env) {
  const project = newProject(flags);
  const compilers = quickCompilers();
  run("npm", ["install", "--prefer-offline", "--no-audit", ...flags, specifier], project, { ...compilers, ...env });
  const treemill = (...args) => run(join(project, "node_modules/.bin/treemill"), args, project, compilers);
  async function expectMining(route) {
    const { stdout, stderr } = treemill("mine", examples, "-o", "out", "--force");
    expect(stdout).toContain(route);
    expect(stderr.includes("treemill setup native")).toBe(route === "WebAssembly");
    expect(contents(join(project, "out"))).toEqual((expected ??= (await mined(examples)).files));
  }
  return { project, treemill, expectMining };
}

test("in a fresh clone, npm start mines the example, and npm pack makes a package", () => {
  const { stdout } = run("npm", ["start"], repository);
  expect(stdout).toMatch(/native[^]*Wrote 13 samples .* to .*out.example/);
  tarball = join(scratch, run("npm", ["pack", "--silent", "--pack-destination", scratch], repository).stdout.trim());
});

test("from the tarball, it mines natively, trains and predicts, and the library has its types", async () => {
  const { project, treemill, expectMining } = install(tarball, []);
  await expectMining("native");
  expect(existsSync(join(project, "node_modules/treemill/dist/types/.tsbuildinfo"))).toBe(false);
  expect(
    treemill("train", "out", "--model", "code2vec", "--size", "small", "--epochs", "1", "-o", "model").stdout,
  ).toContain("on native");
  expect(treemill("predict", "model", join(examples, "test")).stdout).toContain("binarySearch");

  const program = /```ts\n([^]*?)```/.exec(readFileSync(join(root, "docs/guides/library.md"), "utf8"))[1];
  writeFileSync(join(project, "user.mts"), program);
  cpSync(examples, join(project, "corpus"), { recursive: true });
  rmSync(join(project, "out"), { recursive: true });
  const flags = [
    "--strict",
    "--module",
    "nodenext",
    "--target",
    "es2022",
    "--types",
    "node",
    "--typeRoots",
    join(root, "node_modules/@types"),
  ];
  run(join(root, "node_modules/.bin/tsc"), [...flags, "user.mts"], project);
  expect(run(process.execPath, ["user.mjs"], project).stdout).toContain("is|empty");
});

test("from the tarball with scripts off, it mines on WebAssembly until it is set up", async () => {
  const { treemill, expectMining } = install(tarball, ["--ignore-scripts"]);
  await expectMining("WebAssembly");
  treemill("setup", "native");
  await expectMining("native");
});

test("with no compiler it still installs, and is set up once there is one", async () => {
  const { treemill, expectMining } = install(tarball, ["--omit=optional"], { CC: "no-such-compiler" });
  await expectMining("WebAssembly");
  treemill("setup", "native");
  await expectMining("native");
});

test("from git, it mines natively", async () => {
  await install(`git+file://${repository}`, []).expectMining("native");
});

test("from git with scripts off, it builds itself at first use", async () => {
  await install(`git+file://${repository}`, ["--ignore-scripts"]).expectMining("WebAssembly");
});
