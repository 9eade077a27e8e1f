import { TWO_STARS_OR_THREE_SLASHES } from "../../parsers/docs/convention.js";
import { xmlDoc } from "../../parsers/docs/markup/formats.js";
import { between, SHIFTS } from "../../parsers/source-language.js";
import type { Language } from "../language.js";
import { csharpHeads } from "../shared/typed-heads.js";
import { memberWrappers } from "../shared/class-wrappers.js";
import { srcml } from "./srcml.js";
import { treeSitter } from "./tree-sitter.js";
import { mentions } from "./mentions.js";

export const csharp: Language = {
  name: "cs",
  title: "C#",
  otherNames: ["c#", "csharp"],
  extensions: [".cs"],
  keywords: `abstract add alias as ascending async await base bool break by byte case catch char checked class const
    continue decimal default delegate descending do double dynamic else enum equals event explicit extern
    false finally fixed float for foreach from get global goto group if implicit in int interface internal
    into is join let lock long nameof namespace new notnull null object on operator orderby out override
    params partial private protected public readonly ref remove return sbyte sealed select set short sizeof
    stackalloc static string struct switch this throw true try typeof uint ulong unchecked unmanaged unsafe
    ushort using value var virtual void volatile when where while yield`,
  cutOperators: ["=>", ...SHIFTS],
  wrappers: (text) =>
    memberWrappers(text, {
      heading: /^[ \t]*(?:namespace\s|(?:global )?using (?:static )?[\w.]+;)/m,
      members: (name) => [between(`class ${name} { int a;`, "int z; }")],
      statements: between("class Snippet { async void Run() { {}", "{} } }"),
    }),
  heads: csharpHeads,
  conversionName: "operator",
  mentions,
  docs: { markup: xmlDoc, marked: TWO_STARS_OR_THREE_SLASHES },
  parsers: { tree_sitter: treeSitter, srcml },
  scopes: () => import("./scopes.js"),
  flow: () => import("./flow.js"),
  renaming: () => import("./renaming.js"),
};
