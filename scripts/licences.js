import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

// TensorFlow.js's packages name this licence and lack its text, which is the same for everyone.
const APACHE = join(import.meta.dirname, "..", "node_modules", "typescript", "LICENSE.txt");

/**
 * The name, version and licence of each package that a bundled file is from.
 * @param {string[]} files
 */
export function licencesOf(files) {
  const folders = new Set(files.flatMap((file) => /^.*node_modules[/\\](?:@[^/\\]+[/\\])?[^/\\]+/.exec(file) ?? []));
  const sections = [...folders].map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const texts = readdirSync(folder)
      .filter((file) => /^(licen[cs]e|notice)/i.test(file))
      .map((file) => readFileSync(join(folder, file), "utf8"));
    if (texts.length === 0 && license === "Apache-2.0") texts.push(readFileSync(APACHE, "utf8"));
    if (texts.length === 0) throw new Error(`${name} has no licence file, so it cannot be bundled.`);
    return `# ${name} ${version} (${license})\n\n${texts.join("\n")}`;
  });
  return [...new Set(sections)].sort().join("\n");
}
