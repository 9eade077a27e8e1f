// What may stand in each place of a tree, from the list of node types that every tree-sitter grammar comes with.
import type { Language } from "../../languages/language.js";
import {
  nodeTypesOf,
  type ChildTypes,
  type NodeType,
  type TreeSitterGrammar,
} from "../../parsers/tree-sitter/grammar.js";
import type { TreeNode } from "../../tree/tree.js";

export interface GrammarPlace extends Omit<ChildTypes, "types"> {
  readonly types: ReadonlySet<string>;
}

export class GrammarPlaces {
  private static readonly byLanguage = new Map<string, GrammarPlaces>();
  private readonly places = new Map<string, GrammarPlace>();
  private readonly anonymous: ReadonlySet<string>;

  private constructor(all: readonly NodeType[]) {
    const named = new Map(all.filter((own) => own.named).map((own) => [own.type, own]));
    this.anonymous = new Set(all.filter((own) => !own.named).map(({ type }) => type));
    for (const { type, fields, children } of named.values()) {
      for (const [field, slot] of Object.entries({ ...fields, ...(children && { "": children }) })) {
        const types = new Set(slot.types.flatMap((own) => (own.named ? own.type : [])));
        // The set grows while it is read.
        for (const own of types)
          for (const subtype of named.get(own)?.subtypes ?? []) if (subtype.named) types.add(subtype.type);
        this.places.set(`${type}.${field}`, { ...slot, types });
      }
    }
  }

  static of({ name, parsers }: Language): GrammarPlaces {
    const grammar = parsers?.tree_sitter as TreeSitterGrammar;
    const places = this.byLanguage.get(name) ?? new GrammarPlaces(nodeTypesOf(grammar));
    this.byLanguage.set(name, places);
    return places;
  }

  /** Not a keyword or a sign. */
  isNamed(node: TreeNode): boolean {
    return !(node.isLeaf && this.anonymous.has(node.type) && node.text === node.type);
  }

  placeOf(node: TreeNode): GrammarPlace | undefined {
    return this.isNamed(node) ? this.places.get(`${node.parent?.type}.${node.field ?? ""}`) : undefined;
  }
}
