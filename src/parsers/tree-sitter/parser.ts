import { SkipError } from "../../core/errors.js";
import { versionOf } from "../../core/package.js";
import type { Tree } from "../../tree/tree.js";
import { PARSER_FAILED, tooSlow, type ParseResult, type Parser, type SyntaxProblem } from "../parser.js";
import { Syntax } from "../syntax.js";
import { ERROR_TYPE, type FlatTree, type Grammar } from "./grammar.js";
import { openNativeRoute } from "./native-route.js";
import { openWasmRoute } from "./wasm-route.js";

export function grammarVersion({ packageName }: Grammar, addonPath: string | undefined): string {
  return `${packageName} ${versionOf(packageName)}, ${addonPath ? "native" : "WebAssembly"}`;
}

/** Runs on the addon at `addonPath`, or without one on WebAssembly. */
export async function openGrammar(grammar: Grammar, addonPath: string | undefined): Promise<Parser> {
  const route = addonPath ? openNativeRoute(grammar, addonPath) : await openWasmRoute(grammar);
  return {
    version: grammarVersion(grammar, addonPath),
    syntax: new Syntax(grammar.table, route.names),
    async parse(text, seconds): Promise<ParseResult> {
      const limit = seconds ?? Infinity;
      const flat = await route.parse(text, limit * 1000);
      if (flat === "time") throw tooSlow(limit);
      if (flat === "memory")
        throw new SkipError(PARSER_FAILED, "tree-sitter ran out of memory, as it can on badly broken code");
      return { tree: flat.tree, problems: findProblems(flat) };
    },
    close: () => Promise.resolve(route.close()),
  };
}

/** A faulty node is itself the problem if it is an ERROR, or if no child of it is faulty: then something is missing. */
function findProblems({ tree, faulty }: FlatTree): SyntaxProblem[] {
  const nodes = [...faulty];
  return nodes
    .filter((node, at) => tree.typeOf(node) === ERROR_TYPE || !(nodes[at + 1] < node + tree.size[node]))
    .map((node) => ({ node, description: describe(tree, node) }));
}

function describe(tree: Tree, node: number): string {
  const type = tree.typeOf(node);
  if (type !== ERROR_TYPE) return tree.start[node] === tree.end[node] ? `missing "${type}"` : `incomplete ${type}`;
  const [firstLine] = tree.textOf(node).slice(0, 40).split("\n");
  return `cannot parse ${JSON.stringify(firstLine)}`;
}
