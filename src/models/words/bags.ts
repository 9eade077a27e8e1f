import { NameTable } from "../../core/name-table.js";
import type { Graph, Summand, Value } from "../nn/graph.js";
import type { Vocabulary } from "./vocabulary.js";

/** The distinct tokens or types of a batch, each a bag of words whose embeddings are summed. Plain data. */
export interface Bags {
  readonly count: number;
  /** The distinct ids of all their words. */
  readonly rows: Int32Array;
  /** For each word of each bag: its place in `rows`, and its bag. */
  readonly members: Int32Array;
  readonly owners: Int32Array;
}

export function subtokensOf(token: string, most: number): string[] {
  return token.split("|", most);
}

/** Splits the type of a compressed chain of nodes, such as `a|b`. An operator such as `||` stays whole. */
export function partsOfType(type: string): string[] {
  return type.split(/(?<=\w)\|(?=.)/);
}

export function wordsIn(texts: Iterable<string>, wordsOf: (text: string) => string[]): Set<string> {
  const words = new Set<string>();
  for (const text of texts) for (const word of wordsOf(text)) words.add(word);
  return words;
}

export function packBags(texts: NameTable, vocabulary: Vocabulary, wordsOf: (text: string) => string[]): Bags {
  const rows = new NameTable<number>();
  const members: number[] = [];
  const owners: number[] = [];
  for (const [bag, text] of texts.names.entries()) {
    for (const word of wordsOf(text)) {
      members.push(rows.intern(vocabulary.idOf(word)));
      owners.push(bag);
    }
  }
  return {
    count: texts.names.length,
    rows: Int32Array.from(rows.names),
    members: Int32Array.from(members),
    owners: Int32Array.from(owners),
  };
}

/** A row an id. Each distinct one is looked up once. */
export function embedIds(graph: Graph, table: string, ids: Int32Array): Summand {
  const distinct = new NameTable<number>();
  const rows = ids.map((id) => distinct.intern(id));
  return { value: graph.lookup(table, Int32Array.from(distinct.names)), rows };
}

/** A row a bag. */
export function embedBags(graph: Graph, table: string, { count, rows, members, owners }: Bags): Value {
  return graph.segmentSum(graph.gather(graph.lookup(table, rows), members), owners, count);
}
