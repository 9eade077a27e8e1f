import { rest } from "../../parsers/docs/markup/formats.js";
import { between, NO_WRAPPER, type Wrapper } from "../../parsers/source-language.js";
import type { Language } from "../language.js";
import { afterKeyword, NAME } from "../shared/heads.js";
import { antlr } from "./antlr.js";
import { findInvalid } from "./invalid.js";
import { pythonAst } from "./python-ast.js";
import { treeSitter } from "./tree-sitter.js";
import { mentions } from "./mentions.js";

export const python: Language = {
  name: "py",
  title: "Python",
  otherNames: ["python", "python3"],
  extensions: [".py", ".pyi", ".pyw"],
  keywords: `False None True and as assert async await break class continue def del elif else except finally for from
    global if import in is lambda nonlocal not or pass raise return try while with yield`,
  wrappers(text) {
    const [, indentation] = /^([ \t]*)[^\s#]/m.exec(text) ?? [];
    if (indentation) return [inBlock(indentation)];
    // A method that was cut out of its file from the `@` on has lost the indentation of that line alone.
    const [, ofDefinition] = (text.startsWith("@") && /^([ \t]*)(?:async +)?def /m.exec(text)) || [];
    if (!ofDefinition) return [NO_WRAPPER];
    const { before, after } = inBlock(ofDefinition);
    return [{ before: before + ofDefinition, after }, NO_WRAPPER];
  },
  // A head starts with its last decorator.
  heads: {
    find: afterKeyword(/(?:@(?<=^[ \t]*@)\w.*\n[ \t]*(?:async )?)?\bdef[ \t]+/, `${NAME}|(?=\\()`),
    // Without its keyword, a name with a capital is taken for a class's.
    findBroken: afterKeyword(
      /^[ \t]*/,
      String.raw`(?:async +)?(?!(?:if|elif|while|for|with|except|match|case)\b)_*[a-z]\w*\((?:.*[,(]\n){0,50}.*\)(?: -> .*)?:$`,
    ),
    // In a comment or a docstring's example, which a lost quote may show as code.
    isMisplaced: ({ before }) => /^(?:#|>>>|\.\.\.)/.test(before),
    hasKeyword: true,
    opensBlock: /^(?:@|(?:async|def|class|if|elif|else|for|while|try|except|finally|with)\b)|:$/,
  },
  emptyStatement: "pass",
  mentions,
  docs: { markup: rest },
  parsers: { tree_sitter: { ...treeSitter, findInvalid }, antlr, python_ast: pythonAst },
  scopes: () => import("./scopes.js"),
  flow: () => import("./flow.js"),
  renaming: () => import("./renaming.js"),
};

function inBlock(indentation: string): Wrapper {
  return between(`if 1:\n${indentation}pass`, `${indentation}pass\n`);
}
