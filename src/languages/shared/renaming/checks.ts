// The ways in which a node can make a renaming unsafe. Each check looks its nodes up once for a file.
import { groupBy, oncePer } from "../../../core/memo.js";
import type { Code } from "../../../transform/code.js";
import { WORD } from "../../../transform/name-index.js";
import { NodeSet } from "../../../transform/node-set.js";
import type { TreeNode } from "../../../tree/tree.js";

/** A variable or a function. */
export interface Named {
  /** In its first declaration. */
  readonly name: TreeNode;
  /** A function's is the whole file. */
  readonly scope: TreeNode;
  readonly mentions: readonly TreeNode[];
}

/** Says why renaming it might change what the program does. */
export type Check<Subject extends Named = Named> = (code: Code, named: Subject) => string | undefined;

export type Nodes = (code: Code) => NodeSet;

export const PASSED_BY_NAME = "a call may pass it by its name";
export const HIDDEN = "a declaration in its scope hides it";

export function firstHazard<Subject extends Named>(
  checks: readonly Check<Subject>[] | undefined,
  code: Code,
  named: Subject,
): string | undefined {
  for (const check of checks ?? []) {
    const reason = check(code, named);
    if (reason !== undefined) return reason;
  }
  return undefined;
}

export function declineIf<Subject extends Named = Named>(
  reason: string,
  test: (code: Code, named: Subject) => boolean | undefined,
): Check<Subject> {
  return (code, named) => (test(code, named) ? reason : undefined);
}

/** Its scope holds one of the nodes, such as a call of `eval`. */
export const inScope = (reason: string, nodes: Nodes): Check =>
  declineIf(reason, (code, { scope }) => nodes(code).hasIn(scope));

/** A mention is one of the nodes, or lies in one, such as `nameof(a)`. */
export const atMention = (reason: string, nodes: Nodes): Check =>
  declineIf(reason, (code, { mentions }) => mentions.some((own) => nodes(code).has(own) || nodes(code).around(own)));

/** Its scope holds one of the nodes with its name in it, such as the string `"{a}"`. `words` finds the names. */
export function wordInScope(reason: string, nodes: Nodes, words = WORD): Check {
  const byWord = oncePer((code: Code) => {
    const found = nodes(code).nodes.flatMap((node) => (node.text.match(words) ?? []).map((word) => ({ word, node })));
    const groups = [...groupBy(found, ({ word }) => word)];
    return new Map(groups.map(([word, group]) => [word, new NodeSet(group.map(({ node }) => node))]));
  });
  return declineIf(reason, (code, { name, scope }) => byWord(code).get(wordOf(name))?.hasIn(scope));
}

/** Without a sign such as that of `empty?` or `#size`. */
export const wordOf = ({ text }: TreeNode): string => text.match(WORD)?.at(-1) ?? text;

/** A pattern for exactly these words, which have white space between them. */
export const oneOf = (words: string, flags = ""): RegExp =>
  new RegExp(`^(?:${words.trim().replace(/\s+/g, "|")})$`, flags);
