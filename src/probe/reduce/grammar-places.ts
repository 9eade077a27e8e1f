// What may stand in each place of a tree, from the list of node types that every tree-sitter grammar comes with.
import { join } from "node:path";
import { requirePackage } from "../../core/package.js";
import { packageFolder } from "../../parsers/tree-sitter/grammar.js";
import { grammars } from "../../parsers/tree-sitter/tables/registry.js";
import type { TreeNode } from "../../tree/tree.js";

interface TypeName {
  readonly type: string;
  readonly named: boolean;
}

interface Slot {
  readonly required: boolean;
  readonly multiple: boolean;
  readonly types: readonly TypeName[];
}

interface NodeType extends TypeName {
  readonly subtypes?: readonly TypeName[];
  readonly fields?: Readonly<Record<string, Slot>>;
  readonly children?: Slot;
}

export interface Place extends Omit<Slot, "types"> {
  readonly types: ReadonlySet<string>;
}

export class GrammarPlaces {
  private static readonly byLanguage = new Map<string, GrammarPlaces>();
  private readonly places = new Map<string, Place>();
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

  static of(language: string): GrammarPlaces {
    const grammar = grammars[language];
    const file = join(packageFolder(grammar), grammar.member ?? "", "src", "node-types.json");
    const places = this.byLanguage.get(language) ?? new GrammarPlaces(requirePackage(file) as NodeType[]);
    this.byLanguage.set(language, places);
    return places;
  }

  /** Not a keyword or a sign. */
  isNamed(node: TreeNode): boolean {
    return !(node.isLeaf && this.anonymous.has(node.type) && node.text === node.type);
  }

  placeOf(node: TreeNode): Place | undefined {
    return this.isNamed(node) ? this.places.get(`${node.parent?.type}.${node.field ?? ""}`) : undefined;
  }
}
