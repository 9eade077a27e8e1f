import type { ScopeRules } from "../analysis/rules.js";
import { findVariables, type Variable, type Variables } from "../analysis/variables.js";
import type { SourceLanguage } from "../parsers/source-language.js";
import { splitFunctions, type FunctionInfo } from "../parsers/splitter.js";
import type { Syntax } from "../parsers/syntax.js";
import { LineIndex } from "../tree/positions.js";
import type { Tree, TreeNode } from "../tree/tree.js";
import type { KindOptions, Site } from "./site.js";

export const WORD = /[\p{L}\p{N}_$]+/gu;

/** A lone CR ends a line comment too, but the grammars do not know that. No offset changes. */
export const withLineFeeds = (text: string): string => text.replace(/\r(?!\n)/g, "\n");

/** Lists the sites of one transformation, in source order. */
export type SiteFinder = (code: Code, options: KindOptions) => Site[];

export interface NamedFunction {
  readonly name: TreeNode;
  /** Its declarations and its calls. */
  readonly mentions: readonly TreeNode[];
  /** No other file calls it. */
  readonly isPrivate: boolean;
  /** Why renaming it might change what the program does. */
  readonly hazard?: string;
}

/** What renaming must know of a language, beyond its scopes. */
export interface RenamingRules {
  /** Separated by white space: names besides the keywords that are never picked, such as those of inherited methods. */
  readonly reserved: string;
  /** Whether a variable is no site at all, as one that other files can see. */
  keepsName?(code: Code, variable: Variable): boolean;
  /** Why renaming the variable might change what the program does. */
  variableHazard(code: Code, variable: Variable): string | undefined;
  findFunctions(code: Code): NamedFunction[];
  /** A function that only returns this name. A model's vector for it stands for the name's. */
  functionReturning(name: string): string;
}

/** The parts of a language's definition that transformations use, once loaded. */
export interface CodeRules {
  readonly keywords?: string;
  readonly scopes?: ScopeRules;
  readonly renaming?: RenamingRules;
  readonly rewrites: Readonly<Record<string, SiteFinder>>;
}

/** A file or snippet that parses without errors, with the look-ups that transformations share. */
export class Code {
  private found?: Variables;
  private spellings?: Map<string, TreeNode[]>;
  private lines?: LineIndex;

  /** `tree.text` may have `-> ` where `text` has `- >`. Their offsets are the same. */
  constructor(
    readonly text: string,
    readonly tree: Tree,
    readonly syntax: Syntax,
    readonly language: SourceLanguage,
    readonly rules: CodeRules,
  ) {}

  get variables(): Variables {
    return (this.found ??= findVariables(this.tree, this.rules.scopes as ScopeRules));
  }

  get functions(): FunctionInfo[] {
    return splitFunctions(this.tree, this.syntax);
  }

  /** The nodes of these types, in source order. */
  nodes(...types: string[]): TreeNode[] {
    const { tree } = this;
    const wanted = tree.names.types.names.map((name) => types.includes(name));
    const nodes: TreeNode[] = [];
    for (let node = 0; node < tree.nodeCount; node++) if (wanted[tree.type[node]]) nodes.push(tree.node(node));
    return nodes;
  }

  mentionsOf({ mentions }: Variable): TreeNode[] {
    return mentions.map((leaf) => this.tree.node(leaf));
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
