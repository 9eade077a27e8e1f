// A cell that is a list of strings holds either the tokens of one text, or several texts.

export const listKinds = ["tokens", "references"] as const;
export type ListKind = (typeof listKinds)[number];

/** A cell's items. An item that was itself a list is a text already, whose tokens have been joined. */
export interface CellList {
  readonly items: readonly string[];
  readonly isNested: boolean;
}

/**
 * What a column's lists hold, by its name or else by their items: a token seldom has a space, and a text nearly always.
 * `words` is for items with no space at all, which may be one-word texts too. Undefined if the items are a mixture.
 */
export function kindOfLists(column: string, lists: readonly CellList[]): ListKind | "words" | undefined {
  if (lists.some(({ isNested }) => isNested)) return "references";
  if (/tokens$/i.test(column)) return "tokens";
  if (/^(?:references|refs)$/i.test(column)) return "references";
  const items = lists.flatMap((list) => (list.items.length > 1 ? list.items : []));
  if (items.length === 0) return "tokens";
  // A string literal is one token, whatever it holds.
  const texts = items.filter((item) => /\s/.test(item.trim()) && !/^\w{0,2}(["'`]).*\1$/s.test(item)).length;
  if (texts === 0) return "words";
  return 2 * texts >= items.length ? "references" : undefined;
}
