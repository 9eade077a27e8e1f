/** Names match whatever their case, and `_`, `-` and space count for nothing. */
export function looseName(name: string): string {
  return name.toLowerCase().replace(/[\s_-]+/g, "");
}

export function findName(name: string, choices: readonly string[]): string | undefined {
  const wanted = looseName(name);
  return choices.find((choice) => looseName(choice) === wanted);
}

export interface NamedItem {
  readonly name: string;
  readonly otherNames?: readonly string[];
}

export function findNamed<Item extends NamedItem>(name: string, items: readonly Item[]): Item | undefined {
  const wanted = looseName(name);
  return items.find((item) => [item.name, ...(item.otherNames ?? [])].some((own) => looseName(own) === wanted));
}
