import type { ScopeRules } from "../../analysis/rules.js";
import { SkipError, UsageError } from "../../core/errors.js";
import { NameTable } from "../../core/name-table.js";
import { SequenceTable } from "../../core/sequence-table.js";
import type { Language } from "../../languages/language.js";
import { openParser, type Notices } from "../../languages/parsers.js";
import { findLanguage } from "../../languages/registry.js";
import type { Parser } from "../../parsers/parser.js";
import { ERROR_TYPE, nodeTypesOf, type TreeSitterGrammar } from "../../parsers/tree-sitter/grammar.js";
import { DROP } from "../../tree/projection.js";
import type { Tree } from "../../tree/tree.js";
import { ORDERS } from "../bleu.js";
import { addNgramMatches } from "../ngram-matches.js";
import { numberWords, wordsOf } from "../words.js";
import { COUNTS } from "./codebleu.js";
import { findFlows, type NodeTest } from "./data-flow.js";
import { codeBleuRules, type CodeBleuRules } from "./flow-rules.js";

const WEIGHT_OF_OTHER_WORDS = 0.2;
const MOST_PARSE_SECONDS = 10;

interface Structure {
  /** Each inner node's shape, by its number. */
  readonly subtrees: readonly number[];
  readonly flows: readonly string[];
}

/** Code is parsed as it is, with no class around it, since published scores were. */
export class CodeBleuCounter {
  private readonly keywords: ReadonlySet<string>;
  private readonly namedTypes: ReadonlySet<string>;
  private readonly keywordTypes: ReadonlySet<string>;

  private constructor(
    private readonly parser: Parser,
    private readonly scopes: ScopeRules,
    private readonly rules: CodeBleuRules,
    { keywords = "", parsers }: Language,
  ) {
    this.keywords = new Set(wordsOf(keywords));
    const types = nodeTypesOf(parsers?.tree_sitter as TreeSitterGrammar);
    this.namedTypes = new Set([ERROR_TYPE, ...types.flatMap(({ type, named }) => (named ? type : []))]);
    this.keywordTypes = new Set(types.flatMap(({ type, named }) => (named ? [] : type)));
  }

  /** Close it when done. */
  static async open(wanted: string | undefined, notices: Notices = {}): Promise<CodeBleuCounter> {
    const language = findLanguage(wanted ?? "");
    const rules = language && codeBleuRules.get(language);
    if (!rules || !language.scopes) {
      const problem = wanted === undefined ? "needs the code's language" : `does not know the language "${wanted}"`;
      const known = Array.from(codeBleuRules.keys(), ({ name }) => name);
      throw new UsageError(`codebleu ${problem}. Pass --language with one of: ${known.join(", ")}.`);
    }
    const { default: scopes } = await language.scopes();
    return new CodeBleuCounter(await openParser("tree_sitter", language.name, {}, notices), scopes, rules, language);
  }

  async count(prediction: string, reference: string, counts: Float64Array): Promise<void> {
    this.countWords(wordsOf(prediction), wordsOf(reference), counts);
    const shapes = new SequenceTable();
    const [predicted, expected] = [await this.analyse(prediction, shapes), await this.analyse(reference, shapes)];
    const predictedShapes = new Set(predicted.subtrees);
    counts[COUNTS.subtrees] += expected.subtrees.filter((shape) => predictedShapes.has(shape)).length;
    counts[COUNTS.subtrees + 1] += expected.subtrees.length;
    counts[COUNTS.flows] += shared(predicted.flows, expected.flows).length;
    counts[COUNTS.flows + 1] += expected.flows.length;
  }

  close(): Promise<void> {
    return this.parser.close();
  }

  private countWords(predicted: readonly string[], expected: readonly string[], counts: Float64Array): void {
    addNgramMatches(...numberWords(predicted, expected), counts, ORDERS);
    // The reference programs count a sample that is too short for an order as having one n-gram.
    for (let order = 0; order < ORDERS; order++) {
      counts[COUNTS.predicted + order] += Math.max(1, predicted.length - order);
      counts[COUNTS.expected + order] += Math.max(1, expected.length - order);
    }
    const weigh = (words: readonly string[]): number =>
      words.reduce((sum, word) => sum + (this.keywords.has(word) ? 1 : WEIGHT_OF_OTHER_WORDS), 0);
    counts[COUNTS.weightedWords] += weigh(shared(predicted, expected));
    counts[COUNTS.weightedWords + 1] += Math.max(1, weigh(expected));
    counts[COUNTS.lengths] += predicted.length;
    counts[COUNTS.lengths + 1] += expected.length;
  }

  private async analyse(code: string, shapes: SequenceTable): Promise<Structure> {
    let tree: Tree;
    try {
      ({ tree } = await this.parser.parse(code.trim(), MOST_PARSE_SECONDS));
    } catch (error) {
      if (!(error instanceof SkipError)) throw error;
      return { subtrees: [], flows: [] };
    }
    const actions = this.parser.syntax.actions(tree, { punctuation: "keep", comments: "drop" });
    for (let node = 1; node < tree.nodeCount; node++) if (actions[tree.parent[node]] === DROP) actions[node] = DROP;
    const isComment = (node: number): boolean => actions[node] === DROP;
    return { subtrees: this.subtreesOf(tree, isComment, shapes), flows: this.flowsOf(tree, isComment) };
  }

  /** A shape is what tree-sitter's S-expression shows: named nodes with their fields, and what is missing. */
  private subtreesOf(tree: Tree, isComment: NodeTest, shapes: SequenceTable): number[] {
    const isMissing = (node: number): boolean =>
      node > 0 && tree.size[node] === 1 && tree.start[node] === tree.end[node];
    const isNamed = (node: number): boolean =>
      this.namedTypes.has(tree.typeOf(node)) && (tree.size[node] > 1 || !this.keywordTypes.has(tree.typeOf(node)));
    const shapeOf = new Int32Array(tree.nodeCount);
    const subtrees: number[] = [];
    for (let node = tree.nodeCount - 1; node >= 0; node--) {
      if (isComment(node)) continue;
      const shape = [tree.type[node], Number(isMissing(node))];
      for (const child of tree.childrenOf(node))
        if (!isComment(child) && (isNamed(child) || isMissing(child))) shape.push(tree.field[child], shapeOf[child]);
      shapeOf[node] = shapes.intern(Int32Array.from(shape), shape.length);
      if (node === 0 || tree.size[node] > 1) subtrees.push(shapeOf[node]);
    }
    return subtrees;
  }

  /** Names are numbered in the order of the flows, so a consistent renaming changes nothing. */
  private flowsOf(tree: Tree, isComment: NodeTest): string[] {
    const names = new NameTable();
    const numberOf = (node: number): number => names.intern(tree.textOf(node));
    return findFlows(tree, this.scopes, this.rules, isComment).map(
      ({ node, relation, sources }) => `${[...new Set(sources.map(numberOf))].join()} ${relation} ${numberOf(node)}`,
    );
  }
}

/** The intersection of two multisets. */
function shared(some: readonly string[], others: readonly string[]): string[] {
  const left = new Map<string, number>();
  for (const item of others) left.set(item, (left.get(item) ?? 0) + 1);
  return some.filter((item) => left.get(item) && left.set(item, (left.get(item) as number) - 1));
}
