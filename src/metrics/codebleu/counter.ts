import crc32 from "crc-32";
import { SkipError, UsageError } from "../../core/errors.js";
import { NameTable } from "../../core/name-table.js";
import { SequenceTable } from "../../core/sequence-table.js";
import type { Language } from "../../languages/language.js";
import type { Notices } from "../../languages/parsers.js";
import { findLanguage } from "../../languages/registry.js";
import type { Parser } from "../../parsers/parser.js";
import { treeSitter } from "../../parsers/tree-sitter/definition.js";
import { ERROR_TYPE, nodeTypesOf, type TreeSitterGrammar } from "../../parsers/tree-sitter/grammar.js";
import type { Tree } from "../../tree/tree.js";
import { closestLength, ORDERS } from "../bleu.js";
import { textsOf, type Reference } from "../metric.js";
import { addNgramMatches } from "../ngram-matches.js";
import { numberWords, wordsOf } from "../words.js";
import { COUNTS } from "./codebleu.js";
import { withoutBlankLines, withoutDocstrings, withoutSlashComments } from "./comments.js";
import { findFlows } from "./data-flow.js";
import { codeBleuRules, type CodeBleuRules } from "./flow-rules.js";

const WEIGHT_OF_OTHER_WORDS = 0.2;
const MOST_PARSE_SECONDS = 10;

interface Structure {
  /** Each inner node's shape, by its number. */
  readonly subtrees: readonly number[];
  readonly flows: readonly string[];
}

/** Code is parsed as it is, with no class around it and no respelling, since published scores were. */
export class CodeBleuCounter {
  private readonly keywords: ReadonlySet<string>;
  private readonly namedTypes: ReadonlySet<string>;
  private readonly keywordTypes: ReadonlySet<string>;

  private constructor(
    private readonly parser: Parser,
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
    if (!rules) {
      const problem = wanted === undefined ? "needs the code's language" : `does not know the language "${wanted}"`;
      const known = Array.from(codeBleuRules.keys(), ({ name }) => name);
      throw new UsageError(`codebleu ${problem}. Pass --language with one of: ${known.join(", ")}.`);
    }
    const grammar = {
      ...(language.parsers?.tree_sitter as TreeSitterGrammar),
      respell: undefined,
      findInvalid: undefined,
    };
    const parser = treeSitter([{ ...language, grammar }]);
    await parser.prepare?.(language.name, {}, notices.onNotice);
    const { ready, notice } = parser.status(language.name, {});
    if (ready && notice) notices.onWarning?.(notice);
    return new CodeBleuCounter(await parser.open(language.name, {}), rules, language);
  }

  /** With several references, the n-grams' precision goes by all of them at once, and the rest is summed over them. */
  async count(prediction: string, reference: Reference, counts: Float64Array): Promise<void> {
    const references = textsOf(reference);
    this.countWords(wordsOf(prediction), references.map(wordsOf), counts);
    const shapes = new SequenceTable();
    const predicted = await this.analyse(prediction, shapes);
    const predictedShapes = new Set(predicted.subtrees);
    for (const text of references) {
      const expected = await this.analyse(text, shapes);
      counts[COUNTS.subtrees] += expected.subtrees.filter((shape) => predictedShapes.has(shape)).length;
      counts[COUNTS.subtrees + 1] += expected.subtrees.length;
      counts[COUNTS.flows] += shared(predicted.flows, expected.flows).length;
      counts[COUNTS.flows + 1] += expected.flows.length;
    }
  }

  close(): Promise<void> {
    return this.parser.close();
  }

  private countWords(predicted: readonly string[], references: readonly string[][], counts: Float64Array): void {
    const [ownNumbers, numbers] = numberWords(predicted, references);
    addNgramMatches(ownNumbers, numbers, counts, ORDERS);
    // The reference programs count a sample that is too short for an order as having one n-gram.
    const addNgrams = (place: number, { length }: readonly string[]): void => {
      for (let order = 0; order < ORDERS; order++) counts[place + order] += Math.max(1, length - order);
    };
    addNgrams(COUNTS.predicted, predicted);
    const weigh = (words: readonly string[]): number =>
      words.reduce((sum, word) => sum + (this.keywords.has(word) ? 1 : WEIGHT_OF_OTHER_WORDS), 0);
    for (const [at, expected] of references.entries()) {
      addNgramMatches(ownNumbers, [numbers[at]], counts.subarray(COUNTS.recalled), ORDERS);
      addNgrams(COUNTS.expected, expected);
      counts[COUNTS.weightedWords] += weigh(shared(predicted, expected));
      counts[COUNTS.weightedWords + 1] += Math.max(1, weigh(expected));
    }
    counts[COUNTS.lengths] += predicted.length;
    counts[COUNTS.lengths + 1] += closestLength(
      references.map(({ length }) => length),
      predicted.length,
    );
  }

  private async analyse(code: string, shapes: SequenceTable): Promise<Structure> {
    const parse = async (text: string): Promise<Tree> => (await this.parser.parse(text, MOST_PARSE_SECONDS)).tree;
    let tree: Tree;
    try {
      const bare = this.rules.hasDocstrings
        ? withoutDocstrings(await parse(code.trim()))
        : withoutSlashComments(code.trim());
      tree = await parse(withoutBlankLines(bare));
    } catch (error) {
      if (!(error instanceof SkipError)) throw error;
      return { subtrees: [], flows: [] };
    }
    return { subtrees: this.subtreesOf(tree, shapes), flows: this.flowsOf(tree) };
  }

  /** A shape is what tree-sitter's S-expression shows: named nodes with their fields, and what is missing. */
  private subtreesOf(tree: Tree, shapes: SequenceTable): number[] {
    const isMissing = (node: number): boolean =>
      node > 0 && tree.size[node] === 1 && tree.start[node] === tree.end[node];
    const isNamed = (node: number): boolean =>
      this.namedTypes.has(tree.typeOf(node)) && (tree.size[node] > 1 || !this.keywordTypes.has(tree.typeOf(node)));
    const shapeOf = new Int32Array(tree.nodeCount);
    const subtrees: number[] = [];
    for (let node = tree.nodeCount - 1; node >= 0; node--) {
      const shape = [tree.type[node], Number(isMissing(node))];
      for (const child of tree.childrenOf(node))
        if (isNamed(child) || isMissing(child)) shape.push(tree.field[child], shapeOf[child]);
      shapeOf[node] = shapes.intern(Int32Array.from(shape), shape.length);
      if (node === 0 || tree.size[node] > 1) subtrees.push(shapeOf[node]);
    }
    return subtrees;
  }

  /** Names are numbered in the order of the flows. */
  private flowsOf(tree: Tree): string[] {
    const names = new NameTable();
    return findFlows(tree, this.rules).map(({ node, relation, sources, keepsRepeats }) => {
      const texts = sources.map((source) => tree.textOf(source));
      const numbers = (keepsRepeats ? texts : asSet(texts)).map((text) => names.intern(text));
      return `${numbers.join()} ${relation} ${names.intern(tree.textOf(node))}`;
    });
  }
}

/**
 * The reference implementation lists a Python set, whose order follows the names' hashes. The order in the code would
 * match more often, and add 2 points to JavaScript's data flow. This hash is the same on every run.
 */
function asSet(texts: readonly string[]): string[] {
  const hashes = new Map(texts.map((text) => [text, crc32.str(text)]));
  return [...hashes].sort(([, one], [, other]) => one - other).map(([text]) => text);
}

/** The intersection of two multisets. */
function shared(some: readonly string[], others: readonly string[]): string[] {
  const left = new Map<string, number>();
  for (const item of others) left.set(item, (left.get(item) ?? 0) + 1);
  return some.filter((item) => left.get(item) && left.set(item, (left.get(item) as number) - 1));
}
