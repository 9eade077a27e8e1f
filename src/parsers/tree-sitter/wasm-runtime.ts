// web-tree-sitter is pinned to the release line of the native runtime: later ones recover from some errors differently.
import { createRequire } from "node:module";
import { join } from "node:path";
import type * as WebTreeSitter from "web-tree-sitter";
import { messageOf, UsageError } from "../../core/errors.js";
import { requirePackage } from "../../core/package.js";
import { TreeBuilder } from "../../tree/builder.js";
import { NO_TOKEN, SOURCE_TOKEN, type NodeNames } from "../../tree/tree.js";
import { packageFolder, unsupportedAbi } from "./grammar.js";
import type { Dialect, Exhausted, FlatTree, ParseOutcome, Runtime, TreeSitterGrammar } from "./grammar.js";

// web-tree-sitter copies text through a buffer of 5,119 units.
const PIECE_UNITS = 4096;

/** Loads a new WebAssembly instance each time, since one that has run out of memory cannot be used again. */
async function startParser(grammar: TreeSitterGrammar, { wasmFile = "" }: Dialect): Promise<WebTreeSitter.Parser> {
  const path = requirePackage.resolve("web-tree-sitter");
  delete requirePackage.cache[path];
  const { Language, Parser } = createRequire(path)(path) as typeof WebTreeSitter;
  await Parser.init({ printErr: () => undefined });
  const file = join(packageFolder(grammar), wasmFile);
  try {
    return new Parser().setLanguage(await Language.load(file));
  } catch (error) {
    if (messageOf(error).startsWith("Incompatible language version")) throw unsupportedAbi(grammar);
    throw new UsageError(`${file} does not load as a tree-sitter grammar: ${messageOf(error)}`, { cause: error });
  }
}

export async function openWasmRuntime(grammar: TreeSitterGrammar, dialect: Dialect): Promise<Runtime> {
  let parser = await startParser(grammar, dialect);
  const { types, fields } = parser.language as WebTreeSitter.Language;

  function parse(text: string, milliseconds: number, names: NodeNames, typeOfSymbol: Int32Array): ParseOutcome {
    const deadline = performance.now() + milliseconds;
    let timedOut = false;
    const isLate = (): boolean => (timedOut ||= performance.now() > deadline);
    const tree = parser.parse((from) => (isLate() ? "" : pieceAt(text, from)), null, { progressCallback: isLate });
    // A cancelled parser would resume this file on the next call.
    if (timedOut) parser.reset();
    // A scanner that writes past its buffer damages the parser, whose tree then stops short.
    else if (tree && tree.rootNode.endIndex < text.length) return "scanner";
    const flat = tree && !timedOut ? flatten(tree, text, names, typeOfSymbol) : "time";
    tree?.delete();
    return flat;
  }

  return {
    symbols: types,
    fields: fields.slice(1).map(String),
    async parse(...request) {
      let flat: ParseOutcome;
      try {
        flat = parse(...request);
      } catch (error) {
        flat = whatRanOut(error as Error);
      }
      if (flat === "memory" || flat === "scanner") parser = await startParser(grammar, dialect);
      return flat;
    },
    close: () => parser.delete(),
  };
}

function whatRanOut(error: Error): Exhausted {
  if (error.name === "RuntimeError") return "memory";
  // A scanner's failed assertion calls a function that the runtime does not have.
  if (error.message === "resolved is not a function") return "scanner";
  throw error;
}

/** Never ends inside a surrogate pair, whose halves the lexer would take for two characters. */
function pieceAt(text: string, from: number): string {
  const end = from + PIECE_UNITS;
  return text.slice(from, (text.codePointAt(end - 1) ?? 0) > 0xffff ? end + 1 : end);
}

function flatten(wasmTree: WebTreeSitter.Tree, text: string, names: NodeNames, typeOfSymbol: Int32Array): FlatTree {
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
