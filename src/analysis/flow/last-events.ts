// Which of some points can be the last one passed on the way to another. For a variable's writes, those are its
// reaching definitions. The events are laid out as in static single assignment form ("Efficiently Computing Static
// Single Assignment Form and the Control Dependence Graph", by Cytron, Ferrante, Rosen, Wegman and Zadeck), so the cost
// follows the variable's events and the joins that they meet, and not the function's size.
import { countBelow } from "../../core/int-arrays.js";
import { NONE } from "./digraph.js";
import type { Dominators } from "./dominators.js";
import type { Points } from "./points.js";

// A point has two slots: the join of its predecessors, and then its own event.
const joinAt = (point: number): number => 2 * point;
const eventAt = (point: number): number => 2 * point + 1;
const pointOf = (slot: number): number => slot >> 1;

export class LastEvents {
  /** From each of these places in the dominator tree's order, up to the next, one slot holds. NONE for no event. */
  private readonly places: number[] = [0];
  private readonly slots: number[] = [NONE];
  private ofJoins: Map<number, number[]> | undefined = undefined;

  constructor(
    private readonly points: Points,
    private readonly dominators: Dominators,
    events: readonly number[],
  ) {
    const open: number[] = [];
    const all = this.slotsInOrder(events);
    for (let at = 0; at < all.length; at++) {
      const place = this.placeOf(all[at]);
      this.closeUpTo(place, open);
      open.push(all[at]);
      this.places.push(place);
      this.slots.push(all[at]);
    }
    this.closeUpTo(2 * points.size, open);
  }

  /** Has NONE if some way to the point passes no event. */
  before(point: number): readonly number[] {
    const slot = this.holding(joinAt(point));
    if (slot === NONE || slot % 2 === 1) return [pointOf(slot)];
    this.ofJoins ??= new Map();
    const known = this.ofJoins.get(slot) ?? this.resolve(slot);
    this.ofJoins.set(slot, known);
    return known;
  }

  /** Those of the events and of the joins that they meet, by their places. */
  private slotsInOrder(events: readonly number[]): number[] {
    const all: number[] = [];
    for (let at = 0; at < events.length; at++) all.push(eventAt(events[at]));
    const joins = new Set<number>();
    // The list grows as it is walked.
    for (let next = 0; next < all.length; next++) {
      const frontier = this.dominators.frontiers[pointOf(all[next])];
      for (let at = 0; frontier && at < frontier.length; at++)
        if (joins.size < joins.add(frontier[at]).size) all.push(joinAt(frontier[at]));
    }
    this.points.budget.work(joins.size);
    return all.length > 1 ? all.sort((one, other) => this.placeOf(one) - this.placeOf(other)) : all;
  }

  /** Ends each of the `open` slots whose point dominates nothing from this place on. */
  private closeUpTo(place: number, open: number[]): void {
    const { end } = this.dominators;
    while (open.length > 0 && 2 * end[pointOf(open[open.length - 1])] <= place) {
      this.places.push(2 * end[pointOf(open.pop() as number)]);
      this.slots.push(open.length > 0 ? open[open.length - 1] : NONE);
    }
  }

  private resolve(join: number): number[] {
    const { points, dominators } = this;
    const seen = new Set<number>().add(join);
    const found = new Set<number>();
    for (const slot of seen) {
      const known = slot === NONE || slot % 2 === 1 ? [pointOf(slot)] : this.ofJoins?.get(slot);
      for (let at = 0; known && at < known.length; at++) found.add(known[at]);
      points.budget.work(known?.length ?? 0);
      for (let edge = known ? NONE : points.firstIn[pointOf(slot)]; edge !== NONE; edge = points.nextIn[edge]) {
        points.budget.work(1);
        if (dominators.reaches(points.from[edge])) seen.add(this.holding(eventAt(points.from[edge])));
      }
    }
    return [...found];
  }

  private placeOf(slot: number): number {
    return 2 * this.dominators.first[pointOf(slot)] + (slot % 2);
  }

  private holding(slot: number): number {
    return this.slots[countBelow(this.places, this.placeOf(slot) + 1) - 1];
  }
}
