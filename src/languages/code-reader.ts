import { SkipError } from "../core/errors.js";
import type { ParseResult, Parser } from "../parsers/parser.js";
import { parseSnippet } from "../parsers/snippets.js";
import { splitFunctions } from "../parsers/splitter.js";
import { Code, withLineFeeds, type CodeRules, type SiteFinder } from "../transform/code.js";
import type { Tree } from "../tree/tree.js";
import type { Language } from "./language.js";
import { openParser, type Notices } from "./parsers.js";

const MOST_PARSE_SECONDS = 10;

async function open(language: Language, notices: Notices): Promise<[Parser, CodeRules]> {
  const { name, keywords, scopes, renaming, rewrites = {} } = language;
  const finders: Record<string, SiteFinder> = {};
  for (const [kind, load] of Object.entries(rewrites)) finders[kind] = (await load()).default;
  const rules = { keywords, scopes: (await scopes?.())?.default, renaming: (await renaming?.())?.default };
  return [await openParser("tree_sitter", name, {}, notices), { ...rules, rewrites: finders }];
}

/** Opens tree-sitter for each language at its first use. Close it when done. */
export class CodeReader {
  private readonly opened = new Map<string, Promise<[Parser, CodeRules]>>();

  constructor(private readonly notices: Notices = {}) {}

  /** Throws a SkipError unless all of it parses. */
  async read(text: string, language: Language): Promise<Code> {
    if (text.includes("\0")) throw new SkipError("binary", "it holds NUL characters");
    const opening = this.opened.get(language.name) ?? open(language, this.notices);
    this.opened.set(language.name, opening);
    const [parser, rules] = await opening;
    const parse = (whole: string): Promise<ParseResult> => parser.parse(whole, MOST_PARSE_SECONDS);
    const isMeant = (tree: Tree): boolean => splitFunctions(tree, parser.syntax).length > 0;
    const { tree, problems } = await parseSnippet(withLineFeeds(text), { language, isRow: true, isMeant }, parse);
    const code = new Code(text, tree, parser.syntax, language, rules);
    if (problems.length === 0) return code;
    throw new SkipError("syntax error", `line ${code.lineOf(tree.node(problems[0].node))}: ${problems[0].description}`);
  }

  tryRead(text: string, language: Language): Promise<Code | undefined> {
    return this.read(text, language).catch((error: unknown) => {
      if (error instanceof SkipError) return undefined;
      throw error;
    });
  }

  async close(): Promise<void> {
    for (const opening of this.opened.values()) await (await opening.catch(() => undefined))?.[0].close();
  }
}
