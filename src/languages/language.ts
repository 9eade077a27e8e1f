import type { FlowRules } from "../analysis/flow/roles.js";
import type { ScopeRules } from "../analysis/rules.js";
import type { AntlrGrammar } from "../parsers/antlr/grammar.js";
import type { ChevrotainGrammar } from "../parsers/chevrotain/to-tree.js";
import type { DocConvention } from "../parsers/docs/convention.js";
import type { AdapterName } from "../parsers/foreign/bundled-adapters.js";
import type { SourceLanguage } from "../parsers/source-language.js";
import type { SyntaxTable } from "../parsers/syntax-table.js";
import type { TreeSitterGrammar } from "../parsers/tree-sitter/grammar.js";
import type { RenamingRules, SiteFinder } from "../transform/code.js";
import type { RewriteName } from "../transform/site.js";
import type { HeadRules } from "../parsers/function-heads.js";
import type { MentionRules } from "../parsers/mention-rules.js";

/** A dynamic import, for what mining does not need: its workers then never load it. */
export type Lazy<Part> = () => Promise<{ readonly default: Part }>;

/** By the parser's name. A parser reads the languages that have an entry for it. */
export interface ParserTables extends Partial<Readonly<Record<AdapterName, SyntaxTable>>> {
  readonly tree_sitter?: TreeSitterGrammar;
  readonly antlr?: AntlrGrammar;
  readonly chevrotain?: ChevrotainGrammar;
}

/** How a file shows that a program wrote it, other than by a comment that says so. For `leaveOut`. */
export interface MachineSigns {
  /** Sought between the imports and the first declaration. */
  readonly annotation?: RegExp;
  readonly whyMinified?: (file: string, text: string) => string | undefined;
  /** `head` is the start of `text`. */
  readonly whyCompiled?: (head: string, text: string) => string | undefined;
}

/** All that treemill knows of a language. A feature works for the languages that have its part. */
export interface Language extends SourceLanguage {
  /** The name in prose, such as `C#`. */
  readonly title?: string;
  /** Separated by white space. CodeBLEU weighs them, and no renaming picks one. */
  readonly keywords?: string;
  /** Its macros look like syntax errors, so samples that have an error are kept by default. */
  readonly keepsErrors?: boolean;
  /** Finds the functions that a syntax error hides from the parser, so that they are counted. */
  readonly heads?: HeadRules;
  /** The keyword that stands for the name of a conversion operator, which has none. */
  readonly conversionName?: string;
  /** Takes the place of a docstring that is cut from a sample's code, where a statement must stay. */
  readonly emptyStatement?: string;
  readonly mentions?: MentionRules;
  readonly docs?: DocConvention;
  readonly machineSigns?: MachineSigns;
  readonly parsers?: ParserTables;
  /** astminer's parsers for it that treemill lacks. Under astminer's preset, tree_sitter runs in their place. */
  readonly missingParsers?: readonly string[];

  // These are written for tree-sitter's trees. Flow, renaming and rewrites need the scopes.
  readonly scopes?: Lazy<ScopeRules>;
  readonly flow?: Lazy<FlowRules>;
  readonly renaming?: Lazy<RenamingRules>;
  readonly rewrites?: Partial<Readonly<Record<RewriteName, Lazy<SiteFinder>>>>;
}
