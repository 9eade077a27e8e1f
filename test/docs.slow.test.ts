import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openDataset } from "../src/index.js";
import { filesIn, isStudy, pages, read } from "./pages.js";
import { examples, folder, isInstalled, root, treemill } from "./support.js";

test("the README's first command prints and writes what it shows", () => {
  const [, command, summary, file, line] =
    /^treemill (mine .*?) +#[^]*?```text\n([^]*?)```\n\n`(.*?)`[^]*?```text\n(.*) \.\.\./m.exec(read("README.md"));
  const cwd = folder();
  cpSync(examples, join(cwd, "examples/java"), { recursive: true });
  expect(treemill(command.split(" "), { cwd }).stdout).toContain(summary);
  expect(readFileSync(join(cwd, file), "utf8").slice(0, line.length)).toBe(line);
});

test.for(filesIn("configs").filter((file) => !isStudy(file)))("%s mines", async (name, { skip }) => {
  skip(name === "configs/foreign.yaml" && !isInstalled("python3") && !process.env.CI, "python3 is not installed");
  const out = folder();
  const { status, stderr } = treemill(["mine", name, "-o", out], { cwd: root });
  expect(status, stderr).toBe(0);
  await openDataset(out).verify();
});

const commands = [...treemill(["--help"]).stdout.matchAll(/^ {2}([a-z]+) \[options\]/gm)].map(([, name]) => name);

test("the page of commands lists them all", () => {
  const listed = [...read("docs/reference/commands.md").matchAll(/^\| \[`(\w+)`\]/gm)].map(([, name]) => name);
  expect(listed.sort()).toEqual(commands.toSorted());
});

// huggingface appears only inside the quotes of another command's flag.
test.each(commands.filter((name) => name !== "huggingface"))("%s has every flag that the docs give it", (command) => {
  const text = pages.map(read).join("\n").replaceAll("\\\n", "");
  const shown = [...text.matchAll(new RegExp(`^treemill ${command} ([^#\n]*)`, "gm"))].flatMap(
    ([, args]) => args.replace(/".*?"/g, "").match(/--[a-z-]+/g) ?? [],
  );
  const known = treemill([command, "--help"]).stdout.match(/--[a-z-]+/g);
  expect(shown.filter((flag) => !known.includes(flag))).toEqual([]);
});
