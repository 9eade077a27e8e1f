import { grouped } from "../../core/counting.js";
import { SkipError } from "../../core/errors.js";

const WORK_AN_EDGE = 50;
const LEAST_WORK = 1_000_000;

/** Some code has a number of edges that grows with the square of its size. This stops its analysis early. */
export class Budget {
  private edgesLeft: number;
  private workLeft: number;

  constructor(private readonly maxEdges: number) {
    this.edgesLeft = maxEdges;
    this.workLeft = Math.max(LEAST_WORK, WORK_AN_EDGE * maxEdges);
  }

  edges(count: number): void {
    if ((this.edgesLeft -= count) < 0) throw this.refusal("has over");
  }

  work(amount: number): void {
    if ((this.workLeft -= amount) < 0) throw this.refusal("takes more work than one of");
  }

  private refusal(excess: string): SkipError {
    return new SkipError("graph too large", `its graph ${excess} ${grouped(this.maxEdges)} edges (maxEdges)`);
  }
}
