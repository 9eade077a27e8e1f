// After "An Empirical Study on Learning Bug-Fixing Patches in the Wild via Neural Machine Translation", by Tufano et al.
// They replace types, literals and other files' names too, which leaves no program. Here only what can be renamed is.
import type { Transformation } from "../transformation.js";
import { renameMethod } from "./methods.js";
import { renameParameter, renameVariable } from "./variables.js";

export const abstract: Transformation = {
  name: "abstract",
  description: "Renames all variables and parameters to VAR_1, VAR_2 and so on, and methods to METHOD_1.",
  languages: renameVariable.languages,
  sites: (code, options) =>
    [renameVariable, renameParameter, renameMethod]
      .flatMap((kind) =>
        kind
          .sites(code, options)
          .map((site) => ({ ...site, key: `${kind === renameMethod ? "METHOD" : "VAR"} ${site.key}` })),
      )
      .sort((one, other) => one.node.index - other.node.index),
};
