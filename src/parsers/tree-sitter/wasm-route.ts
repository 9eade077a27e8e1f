// web-tree-sitter is pinned to the release line of the native runtime: later ones recover from some errors differently.
import { dirname, join } from "node:path";
import { Language, Parser, type Tree as WasmTree } from "web-tree-sitter";
import { requirePackage } from "../../core/package.js";
import { TreeBuilder } from "../../tree/builder.js";
import { NO_TOKEN, SOURCE_TOKEN, type NodeNames } from "../../tree/tree.js";
import { nameSymbols, type FlatTree, type Grammar, type Route } from "./grammar.js";

// web-tree-sitter copies text through a buffer of 5,119 units.
const PIECE_UNITS = 4096;

let runtime: Promise<void> | undefined;

export async function openWasmRoute(grammar: Grammar): Promise<Route> {
  await (runtime ??= Parser.init());
  const packageFolder = dirname(requirePackage.resolve(`${grammar.packageName}/package.json`));
  const language = await Language.load(join(packageFolder, grammar.wasmFile));
  const parser = new Parser().setLanguage(language);
  const { names, typeOfSymbol } = nameSymbols(language.types, language.fields.slice(1).map(String));
  return {
    names,
    parse(text, milliseconds) {
      const deadline = performance.now() + milliseconds;
      let timedOut = false;
      const isLate = (): boolean => (timedOut ||= performance.now() > deadline);
      const tree = parser.parse((from) => (isLate() ? "" : pieceAt(text, from)), null, { progressCallback: isLate });
      // A cancelled parser would resume this file on the next call.
      if (timedOut) parser.reset();
      const flat = tree && !timedOut ? flatten(tree, text, names, typeOfSymbol) : undefined;
      tree?.delete();
      return flat;
    },
    close: () => parser.delete(),
  };
}

/** Never ends inside a surrogate pair, whose halves the lexer would take for two characters. */
function pieceAt(text: string, from: number): string {
  const end = from + PIECE_UNITS;
  return text.slice(from, (text.codePointAt(end - 1) ?? 0) > 0xffff ? end + 1 : end);
}

function flatten(wasmTree: WasmTree, text: string, names: NodeNames, typeOfSymbol: Int32Array): FlatTree {
  const { descendantCount, hasError } = wasmTree.rootNode;
  const builder = new TreeBuilder(text, names, descendantCount);
  const cursor = wasmTree.walk();
  const faulty: number[] = [];
  const ancestors = [-1];
  const isFaulty = [hasError];
  do {
    const type = typeOfSymbol[Math.min(cursor.nodeTypeId, typeOfSymbol.length - 1)];
    const { currentFieldId, startIndex, endIndex } = cursor;
    // Making a node object is slow, so only the children of a faulty node are asked.
    const holdsError = isFaulty[isFaulty.length - 1] && cursor.currentNode.hasError;
    const hasChildren = cursor.gotoFirstChild();
    const token = hasChildren || startIndex === endIndex ? NO_TOKEN : SOURCE_TOKEN;
    const node = builder.add(ancestors[ancestors.length - 1], type, currentFieldId, startIndex, endIndex, token);
    if (holdsError) faulty.push(node);
    if (hasChildren) {
      ancestors.push(node);
      isFaulty.push(holdsError);
      continue;
    }
    while (ancestors.length > 1 && !cursor.gotoNextSibling()) {
      cursor.gotoParent();
      ancestors.pop();
      isFaulty.pop();
    }
  } while (ancestors.length > 1);
  cursor.delete();
  return { tree: builder.finish(), faulty };
}
