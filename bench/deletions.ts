import { findFragments } from "../src/mine/fragments.js";
import { ParsedFile } from "../src/mine/parsed-file.js";
import type { HeadRules } from "../src/parsers/function-heads.js";
import type { Parser } from "../src/parsers/parser.js";
import type { Tree } from "../src/tree/tree.js";

export interface Deletion {
  readonly token: string;
  readonly offset: number;
  /** Ids of the functions that pass for sound, and differ from the intact file's. */
  readonly wrong: string[];
  /** Ids of the intact file's functions with a body that are now in no count, though their heads are whole. */
  readonly uncounted: string[];
  /** The same, where the token was a part of the head, such as the name. */
  readonly headless: string[];
  /** Ids that the intact file lacks, where more functions are counted than it has. */
  readonly extra: string[];
  /** Ids of the functions that equal the intact file's, and no longer pass for sound. */
  readonly doubted: string[];
}

/**
 * Blanks tokens of a sound file, one at a time, and compares the functions with those of the intact file. `pick`
 * chooses among the tokens. A deletion that leaves valid code is passed over.
 */
export async function* deleteTokens(
  parser: Parser,
  heads: HeadRules | undefined,
  { text, path }: { text: string; path: string },
  pick: (tokens: { start: number; token: string }[]) => { start: number; token: string }[],
): AsyncGenerator<Deletion> {
  const read = async (code: string) => {
    const parsed = new ParsedFile(await parser.parse(code, null, path), parser.syntax, null, heads);
    const fragments = findFragments("function", { file: path, path, project: null, language: "" }, parsed);
    const functions = fragments.map(({ id, root, damage, function: info }) => ({
      id,
      info,
      root,
      shape: shapeOf(parsed.tree, root),
      isSound: !damage && !parsed.syntaxErrorIn(root),
    }));
    return { tree: parsed.tree, hasError: !!parsed.syntaxErrorIn(0), byId: new Map(functions.map((f) => [f.id, f])) };
  };
  const { tree, hasError, byId: intact } = await read(text);
  if (hasError) return;
  const withBodies = [...intact.values()].filter(({ info }) => !info?.isBlank);
  const tokens = tree.root
    .leaves()
    // Without its `@`, a decorator is a sound statement.
    .filter(({ index, text }) => text !== "@" && /^\S+$/.test(text) && !parser.syntax.isComment(tree, index))
    .map(({ index, text }) => ({ start: tree.start[index], token: text }));

  for (const { start, token } of pick(tokens)) {
    const broken = await read(text.slice(0, start) + " ".repeat(token.length) + text.slice(start + token.length));
    if (!broken.hasError) continue;
    // In C++, `try` and initializers may come before the brace.
    const openingOf = (body: { index: number } | null): number =>
      body && text.startsWith("try", tree.start[body.index]) ? text.indexOf("{", tree.start[body.index]) : 0;
    const isInHead = ({ node, body }: { node: { index: number }; body: { index: number } | null }): boolean =>
      start >= tree.start[node.index] && start <= Math.max(tree.start[(body ?? node).index], openingOf(body));
    const now = [...broken.byId.values()].filter(({ info }) => info && !info.isBlank);
    const ids = (functions: { id: string }[]): string[] => functions.map(({ id }) => id);
    // A function that has lost its name or a parenthesis is listed under another column.
    const lineOf = (id: string): string => id.replace(/\d+$/, "");
    const added = [...broken.byId.keys()].filter((id) => !intact.has(id));
    const lines = new Set(added.map(lineOf));
    const missing = withBodies.filter(({ id }) => {
      const found = broken.byId.get(id);
      return found ? found.isSound && found.info?.isBlank : !lines.has(lineOf(id));
    });
    const lostItsHead = ({ id, info, root }: (typeof missing)[number]): boolean =>
      !broken.byId.has(id) && (info ? isInHead(info) : start === tree.start[root]);
    yield {
      token,
      offset: start,
      wrong: ids(now.filter(({ id, shape, isSound }) => isSound && intact.get(id)?.shape !== shape)),
      uncounted: ids(missing.filter((each) => !lostItsHead(each))),
      headless: ids(missing.filter(lostItsHead)),
      extra: broken.byId.size > intact.size ? added : [],
      doubted: ids(now.filter(({ id, shape, isSound }) => !isSound && intact.get(id)?.shape === shape)),
    };
  }
}

/** Comments are left out: one at the end of a Python function may fall on either side. */
function shapeOf(tree: Tree, root: number): string {
  const nodes = tree.node(root).subtree();
  return nodes.flatMap(({ type, token }) => (type === "comment" ? [] : `${type} ${token}`)).join();
}
