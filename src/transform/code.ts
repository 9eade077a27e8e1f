import { paths, type ScopeRules } from "../analysis/rules.js";
import { findVariables, nodesAt, type Variable, type Variables } from "../analysis/variables.js";
import type { SourceLanguage } from "../parsers/source-language.js";
import { splitFunctions, type FunctionInfo } from "../parsers/splitter.js";
import type { Syntax } from "../parsers/syntax.js";
import { LineIndex } from "../tree/positions.js";
import type { Tree, TreeNode } from "../tree/tree.js";
import { groupBy, memoized, oncePer } from "../core/memo.js";
import type { TextEdit } from "./edits.js";
import { NameIndex, type GivenFile, type UseRecorder } from "./name-index.js";
import { NodeSet } from "./node-set.js";
import type { KindOptions, Site } from "./site.js";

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
  /** Its new name cannot hide, override or clash with a name in another file. */
  readonly isIsolated?: boolean;
  /** Why renaming it might change what the program does. */
  readonly hazard?: string;
}

/** What renaming must know of a language, beyond its scopes. */
export interface RenamingRules {
  /** Separated by white space: names besides the keywords that are never picked, such as those of inherited methods. */
  readonly reserved: string;
  /** What a new name must match, where the case of its letters has a meaning. */
  readonly newNames?: RegExp;
  /** The edit for a mention that is more than the name, as the `a` of `{ a }` is a key too. */
  respell?(mention: TreeNode, newName: string): TextEdit | undefined;
  /** Records what a file does with names. A file that does not parse comes without its code. */
  recordUses(recorder: UseRecorder, text: string, code?: Code): void;
  /** Other languages whose files may use this one's names. */
  readonly usedFrom?: readonly string[];
  /** Whether the name has a meaning that the file's words do not show. `isSeen` says that other files would see it. */
  isTaken?(code: Code, name: string, isSeen: boolean): boolean;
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
  private split?: FunctionInfo[];
  private spellings?: Map<string, TreeNode[]>;
  private lines?: LineIndex;
  private own?: NameIndex;

  /** `tree.text` may have `-> ` where `text` has `- >`. Their offsets are the same. */
  constructor(
    readonly text: string,
    readonly tree: Tree,
    readonly syntax: Syntax,
    readonly language: SourceLanguage,
    readonly rules: CodeRules,
    /** Undefined for code that stands alone, as a table's row does. */
    readonly file?: GivenFile,
  ) {}

  /** The same code, as one of several files. */
  asFile(file: GivenFile | undefined): Code {
    return new Code(this.text, this.tree, this.syntax, this.language, this.rules, file);
  }

  get variables(): Variables {
    return (this.found ??= findVariables(this.tree, this.rules.scopes as ScopeRules));
  }

  get functions(): readonly FunctionInfo[] {
    return (this.split ??= splitFunctions(this.tree, this.syntax));
  }

  /** What this code does with names, as it is now. */
  get ownUses(): NameIndex {
    if (!this.own) {
      this.own = new NameIndex();
      this.rules.renaming?.recordUses(this.own.recorder(this.file?.path ?? ""), this.text, this);
    }
    return this.own;
  }

  /** What all the files did with names before any was changed, this one included. */
  get allUses(): NameIndex {
    return this.file?.index ?? this.ownUses;
  }

  /** Whether another file has the name in this role. */
  elsewhere(role: string, name: string): boolean {
    return this.file?.index.hasOutside(this.file.path, role, name) ?? false;
  }

  anywhere(role: string, name: string): boolean {
    return this.ownUses.has(role, name) || this.elsewhere(role, name);
  }

  /** The nodes of these types, in source order. */
  nodes(...types: string[]): TreeNode[] {
    const { tree } = this;
    const wanted = tree.names.types.names.map((name) => types.includes(name));
    const nodes: TreeNode[] = [];
    for (let node = 0; node < tree.nodeCount; node++) if (wanted[tree.type[node]]) nodes.push(tree.node(node));
    return nodes;
  }

  /** The leaf that has its name in its declaration. In PHP that follows the leaf `$`. */
  nameOf({ declaration }: Variable): TreeNode {
    return this.tree.node(declaration + this.tree.size[declaration] - 1);
  }

  mentionsOf({ mentions }: Variable): TreeNode[] {
    return mentions.map((node) => this.tree.node(node + this.tree.size[node] - 1));
  }

  /** The leaves that have this text. */
  spelled(text: string): readonly TreeNode[] {
    return (this.spellings ??= groupBy(this.tree.root.leaves(), (leaf) => leaf.text)).get(text) ?? [];
  }

  lineOf({ index }: TreeNode): number {
    return (this.lines ??= new LineIndex(withLineFeeds(this.text))).position(this.tree.start[index]).l;
  }
}

type NodeTest = (node: TreeNode, code: Code) => boolean;

/** A look-up of the nodes that pass the test, of some types or at some paths, with white space between them. */
export function nodesOf(list: string, test: NodeTest = () => true): (code: Code) => NodeSet {
  const at = paths(list);
  return oncePer((code) => {
    const picked = [...new Set(nodesAt(code.tree, at))].sort((one, other) => one - other);
    return new NodeSet(picked.map((index) => code.tree.node(index)).filter((node) => test(node, code)));
  });
}

/** A look-up, by their text, of the leaves that pass the test. */
export function leavesWhere(test: NodeTest): (code: Code, text: string) => NodeSet {
  const sets = oncePer((code: Code) =>
    memoized((text: string) => new NodeSet(code.spelled(text).filter((leaf) => test(leaf, code)))),
  );
  return (code, text) => sets(code)(text);
}
