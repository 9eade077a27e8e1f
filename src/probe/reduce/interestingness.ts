import type { Code } from "../../transform/code.js";
import type { Probe } from "../probe.js";
import type { TextContext } from "../../evaluate/example.js";
import { textOf, tokensOf, type Unit } from "./units.js";

export interface TestResult {
  readonly parses: boolean;
  /** The prediction is the original's. */
  readonly isInteresting: boolean;
  /** If it is interesting and parses. */
  readonly code?: Code;
}

export interface TestOptions {
  /** The most candidates. */
  readonly budget: number;
  /** Shows the model what does not parse, too. */
  readonly allowBroken?: boolean;
}

const BROKEN: TestResult = { parses: false, isInteresting: false };

/** A candidate is interesting if it keeps the original's prediction. Each text is tried once. */
export class InterestingnessTest {
  modelCalls = 0;
  /** A candidate was not tried, since the budget was used up. */
  isOutOfBudget = false;
  private readonly results = new Map<string, TestResult>();
  private readonly isFunction: boolean;
  private readonly emptyNodes: number;

  constructor(
    private readonly original: Code,
    private readonly prediction: string,
    private readonly probe: Probe,
    private readonly options: TestOptions,
    private readonly context?: TextContext,
  ) {
    this.isFunction = original.functions.length > 0;
    this.emptyNodes = emptyNodesOf(original);
  }

  get candidates(): number {
    return this.results.size;
  }

  async run(units: readonly Unit[]): Promise<TestResult> {
    const text = textOf(units);
    const known = this.results.get(text);
    if (known || (this.isOutOfBudget ||= this.candidates >= this.options.budget)) return known ?? BROKEN;
    const { language } = this.original;
    const parsed = await this.probe.reader.tryRead(text, language);
    const code = parsed && this.isSound(parsed, units) ? parsed : undefined;
    const [reply] =
      code || this.options.allowBroken
        ? await this.probe.ask([{ text, language: language.name, ...this.context }])
        : [];
    if (reply) this.modelCalls++;
    const isInteresting = reply?.prediction === this.prediction;
    const result = { parses: code !== undefined, isInteresting, code: isInteresting ? code : undefined };
    this.results.set(text, result);
    return result;
  }

  /** tree-sitter accepts an empty Python block, and a keyword where a name should be. Neither is valid code. */
  private isSound(code: Code, units: readonly Unit[]): boolean {
    if (units.length === 0 || (this.isFunction && code.functions.length === 0) || emptyNodesOf(code) > this.emptyNodes)
      return false;
    if (units[0].isFixed === undefined) return true;
    const tokens = tokensOf(code).units;
    return tokens.length === units.length && tokens.every(({ isFixed }, at) => isFixed || !units[at].isFixed);
  }
}

function emptyNodesOf({ tree }: Code): number {
  return tree.start.filter((start, node) => start === tree.end[node]).length;
}
