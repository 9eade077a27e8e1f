import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { root } from "./support.js";

export const read = (name) => readFileSync(join(root, name), "utf8");
export const filesIn = (place) => readdirSync(join(root, place)).map((name) => join(place, name));
export const isStudy = (file) => "parsers" in parse(read(file));

/** Every Markdown page, by its path from the root. */
export const pages = [".", "docs", "docs/guides", "docs/reference"]
  .flatMap(filesIn)
  .filter((file) => file.endsWith(".md"));
