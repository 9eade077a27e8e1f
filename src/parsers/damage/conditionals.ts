// A compiler reads one branch of each `#if`. In the text the branches stand one after another, so what follows a head
// there may be another branch, and not its body.
import { countBelow } from "../../core/int-arrays.js";
import type { CodeLayout } from "../code-layout.js";
import type { HeadRules } from "../function-heads.js";
import type { Span } from "../mentions/spans.js";

/** From its `#if` through its `#endif`. */
export interface Conditional extends Span {
  /** Each starts with its directive, and ends where the next directive starts. */
  readonly branches: readonly Span[];
}

/** An `#elif` or an `#else`. */
interface Fork {
  readonly start: number;
  readonly conditional: Conditional;
}

export class Conditionals {
  /** Inner ones come before those around them. A directive that has no partner is in none. */
  readonly all: Conditional[] = [];
  private readonly forks: readonly Fork[];
  private readonly forkStarts: readonly number[];

  constructor(
    private readonly layout: CodeLayout,
    text: string,
    branching: HeadRules["branching"],
  ) {
    const open: number[][] = [];
    for (const { start, end } of layout.directives) {
      const role = branching?.(text.slice(start, end));
      if (role === "if") open.push([start]);
      else if (role) open.at(-1)?.push(start);
      const starts = role === "endif" ? open.pop() : undefined;
      if (!starts) continue;
      const branches = starts.slice(1).map((next, at) => ({ start: starts[at], end: next }));
      this.all.push({ start: starts[0], end, branches });
    }
    this.forks = this.all
      .flatMap((conditional) => conditional.branches.slice(1).map(({ start }) => ({ start, conditional })))
      .sort((one, other) => one.start - other.start);
    this.forkStarts = this.forks.map(({ start }) => start);
  }

  /**
   * The versions of the code in which to look for heads, with its offsets. One has a single branch of each conditional.
   * The other has them all, with semicolons between.
   */
  readings(): string[] {
    const { code } = this.layout;
    if (this.forks.length === 0) return [code];
    const hidden = this.all.flatMap(({ branches }) => {
      // The layout has quotes for a branch that is opaque.
      const taken = branches.find(({ start, end }) => /[^\s"]/.test(code.slice(start, end)));
      return branches.filter((branch) => branch !== taken);
    });
    let [single, every] = ["", ""];
    for (const { start, end } of hidden.sort((one, other) => one.start - other.start)) {
      if (start >= single.length) single += code.slice(single.length, start) + " ".repeat(end - start);
    }
    for (const start of this.forkStarts) every += `${code.slice(every.length, start)};`;
    return [single, every].map((reading) => reading + code.slice(reading.length));
  }

  /** Whether the later offset is in another branch of the conditional that the earlier one is in. */
  areAlternatives(earlier: number, later: number): boolean {
    const fork = this.forks[countBelow(this.forkStarts, later) - 1] as Fork | undefined;
    return !!fork && fork.conditional.start < earlier && earlier <= fork.start && later < fork.conditional.end;
  }

  /** As the layout's, but the end of a branch leads to the end of its conditional. */
  nextCode(offset: number): number {
    for (let from = offset; ;) {
      const next = this.layout.nextCode(from);
      const fork = this.forks.at(countBelow(this.forkStarts, from));
      if (!fork || fork.start >= next) return next;
      from = fork.conditional.end;
    }
  }

  /** As the layout's, but the start of a branch leads to the start of its conditional. */
  previousCode(offset: number): number {
    for (let from = offset; ;) {
      const previous = this.layout.previousCode(from);
      const count = countBelow(this.forkStarts, from);
      if (count === 0 || this.forkStarts[count - 1] < previous) return previous;
      from = this.forks[count - 1].conditional.start;
    }
  }
}
