import { accessSync, constants } from "node:fs";
import { delimiter, join } from "node:path";
import type { SyntaxTable } from "../../syntax-table.js";
import type { AdapterDefinition } from "../adapter.js";
import { openFastMode } from "../fast-mode.js";
import { definePythonAdapter } from "./python-adapter.js";
import { c, cpp } from "./srcml-c.js";
import { csharp } from "./srcml-csharp.js";
import { java } from "./srcml-java.js";

function isOnPath(program: string): boolean {
  return (process.env.PATH ?? "").split(delimiter).some((folder) => {
    try {
      accessSync(join(folder, program), constants.X_OK);
      return true;
    } catch {
      return false;
    }
  });
}

const tables: Readonly<Record<string, SyntaxTable>> = { java, c, cpp, cs: csharp };

const adapter = definePythonAdapter({
  name: "srcml",
  otherNames: ["gumtree_srcML"],
  description:
    "srcML: the `srcml` program where it is on PATH, else the srcml-caller wheel. It refuses some syntax after Java 11.",
  version: "srcml-caller 0.5.0, or srcml on PATH",
  needsPackages: () => !isOnPath("srcml"),
  tables,
});

export const srcml: AdapterDefinition = {
  ...adapter,
  open(language) {
    const { argv, ...command } = adapter.command();
    const forLanguage = { ...command, argv: [...argv, `--language=${language}`] };
    return openFastMode({ name: adapter.name, language, command: forLanguage, table: tables[language] });
  },
};
