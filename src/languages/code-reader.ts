import { SkipError } from "../core/errors.js";
import type { ParseResult, Parser } from "../parsers/parser.js";
import { parseSnippet } from "../parsers/snippets.js";
import { splitFunctions } from "../parsers/splitter.js";
import type { Syntax } from "../parsers/syntax.js";
import { Code, withLineFeeds, type CodeRules, type SiteFinder } from "../transform/code.js";
import type { Tree } from "../tree/tree.js";
import type { Language } from "./language.js";
import { openParser, type Notices } from "./parsers.js";

const MOST_PARSE_SECONDS = 10;

async function loadRules({ keywords, scopes, renaming, rewrites = {} }: Language): Promise<CodeRules> {
  const finders: Record<string, SiteFinder> = {};
  for (const [name, load] of Object.entries(rewrites)) finders[name] = (await load()).default;
  return { keywords, scopes: (await scopes?.())?.default, renaming: (await renaming?.())?.default, rewrites: finders };
}

/** Opens tree-sitter for each language at its first use. Close it when done. */
export class CodeReader {
  private readonly parsers = new Map<string, Promise<Parser>>();
  private readonly rules = new Map<string, Promise<CodeRules>>();

  constructor(private readonly notices: Notices = {}) {}

  /** Throws a SkipError unless all of it parses. */
  async read(text: string, language: Language): Promise<Code> {
    const { tree, syntax, problems } = await this.readPartly(text, language);
    const rules = this.rules.get(language.name) ?? loadRules(language);
    this.rules.set(language.name, rules);
    const code = new Code(text, tree, syntax, language, await rules);
    if (problems.length === 0) return code;
    throw new SkipError("syntax error", `line ${code.lineOf(tree.node(problems[0].node))}: ${problems[0].description}`);
  }

  async readPartly(text: string, language: Language): Promise<ParseResult & { readonly syntax: Syntax }> {
    if (text.includes("\0")) throw new SkipError("binary", "it holds NUL characters");
    const opening = this.parsers.get(language.name) ?? openParser("tree_sitter", language.name, {}, this.notices);
    this.parsers.set(language.name, opening);
    const parser = await opening;
    const parse = (whole: string): Promise<ParseResult> => parser.parse(whole, MOST_PARSE_SECONDS);
    const isMeant = (tree: Tree): boolean => splitFunctions(tree, parser.syntax).length > 0;
    return {
      ...(await parseSnippet(withLineFeeds(text), { language, isRow: true, isMeant }, parse)),
      syntax: parser.syntax,
    };
  }

  tryRead(text: string, language: Language): Promise<Code | undefined> {
    return this.read(text, language).catch((error: unknown) => {
      if (error instanceof SkipError) return undefined;
      throw error;
    });
  }

  async close(): Promise<void> {
    for (const opening of this.parsers.values()) await (await opening.catch(() => undefined))?.close();
  }
}
