// A file or a snippet that parses, with what every rewrite asks of it.
import { SkipError, UsageError } from "../core/errors.js";
import { suggest } from "../core/suggest.js";
import type { Language } from "../languages/language.js";
import { findLanguage, languages } from "../languages/registry.js";
import type { ParseResult, Parser } from "../parsers/parser.js";
import { openParser, type Notices } from "../languages/parsers.js";
import { parseSnippet } from "../parsers/snippets.js";
import { splitFunctions, type FunctionInfo } from "../parsers/splitter.js";
import type { Syntax } from "../parsers/syntax.js";
import { scopeRules } from "../analysis/registry.js";
import type { ScopeRules } from "../analysis/rules.js";
import { findVariables, type Variables } from "../analysis/variables.js";
import { LineIndex } from "../tree/positions.js";
import type { Tree, TreeNode } from "../tree/tree.js";

const MOST_PARSE_SECONDS = 10;

export const WORD = /[\p{L}\p{N}_$]+/gu;

/** A lone CR ends a line comment too, which the grammars do not know. Offsets stay as they are. */
const withLineFeeds = (text: string): string => text.replace(/\r(?!\n)/g, "\n");

export class Code {
  private found?: Variables;
  private spellings?: Map<string, TreeNode[]>;
  private lines?: LineIndex;

  /** The tree's own text may have joined an operator that `text` has cut. Their offsets are the same. */
  constructor(
    readonly text: string,
    readonly tree: Tree,
    readonly syntax: Syntax,
    readonly language: Language,
  ) {}

  get variables(): Variables {
    return (this.found ??= findVariables(this.tree, scopeRules[this.language.name] as ScopeRules));
  }

  get functions(): FunctionInfo[] {
    return splitFunctions(this.tree, this.syntax);
  }

  /** In source order. */
  nodes(...types: string[]): TreeNode[] {
    const { tree } = this;
    const wanted = tree.names.types.names.map((name) => types.includes(name));
    const nodes: TreeNode[] = [];
    for (let node = 0; node < tree.nodeCount; node++) if (wanted[tree.type[node]]) nodes.push(tree.node(node));
    return nodes;
  }

  /** The leaves that have this text. */
  spelled(text: string): readonly TreeNode[] {
    if (!this.spellings) {
      this.spellings = new Map();
      for (const leaf of this.tree.root.leaves())
        if (!this.spellings.get(leaf.text)?.push(leaf)) this.spellings.set(leaf.text, [leaf]);
    }
    return this.spellings.get(text) ?? [];
  }

  lineOf({ index }: TreeNode): number {
    return (this.lines ??= new LineIndex(withLineFeeds(this.text))).position(this.tree.start[index]).l;
  }
}

export function languageNamed(name: string): Language {
  const language = findLanguage(name);
  if (language) return language;
  const names = languages.map((known) => known.name);
  throw new UsageError(`There is no language "${name}". ${suggest(name, names)}`);
}

/** Opens tree-sitter for each language at its first use. Close it when done. */
export class CodeReader {
  private readonly parsers = new Map<string, Promise<Parser>>();

  constructor(private readonly notices: Notices = {}) {}

  /** Throws a SkipError unless all of it parses. */
  async read(text: string, language: Language): Promise<Code> {
    const { tree, syntax, problems } = await this.readPartly(text, language);
    const code = new Code(text, tree, syntax, language);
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
