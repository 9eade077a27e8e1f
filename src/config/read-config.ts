import { readFile } from "node:fs/promises";
import { isMap, isNode, isScalar, isSeq, LineCounter, parseDocument } from "yaml";
import { systemMessageOf, UsageError } from "../core/errors.js";
import { isMapping, type Locate } from "./checker.js";
import { applyOverrides, type Override } from "./overrides.js";

/** A YAML file's keys with the overrides applied, not yet checked, and a function that says where each was written. */
export async function readConfig(
  file: string | undefined,
  overrides: readonly Override[],
  example = '"inputDir: corpus" and "outputDir: out"',
): Promise<[unknown, Locate]> {
  const [written, locateInFile]: [unknown, Locate] = file === undefined ? [{}, () => undefined] : await readYaml(file);
  if (!isMapping(written)) {
    throw new UsageError(`${file}: expected keys with values, such as ${example}.`);
  }
  return [written, applyOverrides(written, overrides, locateInFile)];
}

async function readYaml(file: string): Promise<[unknown, Locate]> {
  const bytes = await readFile(file).catch((error: unknown) => {
    throw new UsageError(`The config ${file} cannot be read: ${systemMessageOf(error)}.`);
  });
  // Text that was copied from a web page has no-break spaces where YAML needs plain ones.
  const text = new TextDecoder()
    .decode(bytes)
    .replace(/\r\n?/g, "\n")
    .replace(/(?<=^\s*|[:,-]\s*)\u00a0/gm, " ");
  if (text.includes("\0")) throw new UsageError(`${file} is not UTF-8 text. If it is UTF-16, save it as UTF-8.`);

  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false, merge: true, logLevel: "error" });
  const place = (offset: number): string => {
    const { line, col } = lineCounter.linePos(offset);
    return `${file}:${line}:${col}`;
  };
  const [error] = document.errors;
  if (error) throw new UsageError(`${place(error.pos[0])}: not valid YAML. ${error.message}.`);

  // The place of the key itself, or else of the nearest key around it.
  const locate: Locate = (path) => {
    let node: unknown = document.contents;
    let offset: number | undefined;
    for (const step of path) {
      const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && String(key.value) === step) : undefined;
      const marker = isSeq(node) && typeof step === "number" ? node.items[step] : pair?.key;
      if (!isNode(marker)) break;
      offset = marker.range?.[0];
      node = pair ? pair.value : marker;
    }
    return offset === undefined ? file : place(offset);
  };
  try {
    return [document.toJS() ?? {}, locate];
  } catch (cause) {
    throw new UsageError(
      `${file}: not valid YAML. ${systemMessageOf(cause)}. Put a value that starts with * in quotes.`,
    );
  }
}
