import type { Code } from "../../transform/code.js";
import type { Probe } from "../probe.js";
import { textOf, tokensOf, type Unit } from "./units.js";

export interface Verdict {
  readonly parses: boolean;
  /** The prediction is the original's. */
  readonly holds: boolean;
  /** Where it holds, and parses. */
  readonly code?: Code;
}

export interface JudgeOptions {
  /** The most candidates. */
  readonly budget: number;
  /** Shows the model what does not parse, too. */
  readonly allowBroken?: boolean;
}

const BROKEN: Verdict = { parses: false, holds: false };

/** Tries candidates, each text once, and counts. */
export class Judge {
  modelCalls = 0;
  /** A candidate was turned away for the budget. */
  isSpent = false;
  private readonly verdicts = new Map<string, Verdict>();
  private readonly isFunction: boolean;
  private readonly emptyNodes: number;

  constructor(
    private readonly original: Code,
    private readonly prediction: string,
    private readonly probe: Probe,
    private readonly options: JudgeOptions,
  ) {
    this.isFunction = original.functions.length > 0;
    this.emptyNodes = emptyNodesOf(original);
  }

  get candidates(): number {
    return this.verdicts.size;
  }

  async weigh(units: readonly Unit[]): Promise<Verdict> {
    const text = textOf(units);
    const known = this.verdicts.get(text);
    if (known || (this.isSpent ||= this.candidates >= this.options.budget)) return known ?? BROKEN;
    const { language } = this.original;
    const parsed = await this.probe.reader.tryRead(text, language);
    const code = parsed && this.isSound(parsed, units) ? parsed : undefined;
    const [reply] = code || this.options.allowBroken ? await this.probe.ask([{ text, language: language.name }]) : [];
    if (reply) this.modelCalls++;
    const holds = reply?.prediction === this.prediction;
    const verdict = { parses: code !== undefined, holds, code: holds ? code : undefined };
    this.verdicts.set(text, verdict);
    return verdict;
  }

  /** tree-sitter lets pass a Python block with nothing in it, and a keyword where a name should be. */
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
