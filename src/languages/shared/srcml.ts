import type { SyntaxTable } from "../../parsers/syntax-table.js";
import type { TreeNode } from "../../tree/tree.js";
import { childOf, childrenOf, nextSibling } from "./nodes.js";

/** A `name` wraps the plain one where type parameters or brackets follow it. */
export function plainName(node: TreeNode): TreeNode | undefined {
  const name = childOf(node, "name");
  return childOf(name, "name") ?? name;
}

/** The last part of a name such as `a::b<T>::c<U>`, which is `c`. An operator's name stays whole. */
export function lastName(name: TreeNode): TreeNode {
  let last = name;
  while (!last.isLeaf && last.children[0].type !== "'operator'") {
    const inner = childrenOf(last, "name").at(-1);
    if (!inner) break;
    last = inner;
  }
  return last;
}

const STATEMENTS = `expr_stmt decl_stmt empty_stmt return throw break continue goto do assert init condition block
  import package using typedef delegate enum struct class union`;
const DECLARATIONS = "function constructor destructor class struct union enum".replace(/\w+/g, "$&_decl");
const LISTS = "argument_list parameter_list";

// srcML's expressions are flat, and it leaves much text unparsed, as among a macro's arguments. So a delimiter goes only
// under the parents that tell it. A `<` or `>` that compares is an `operator`.
const PARENTS = {
  "( )": `${LISTS} condition control init`,
  "< >": LISTS,
  "{ }": "block",
  "[ ]": "index attribute capture",
  ";": `${STATEMENTS} ${DECLARATIONS}`,
  ",": `${LISTS} block decl_stmt init incr throws extends implements super_list member_init_list where attribute capture`,
  ":": "case default label range public protected private super_list member_init_list where attribute",
  "@": "annotation annotation_defn",
};

const words = (list: string): string[] => list.split(/\s+/);

/** The macro in `F(a,)` gets two arguments. */
const isBeforeEmptyArgument = (comma: TreeNode): boolean => /^[)>]?$/.test(nextSibling(comma)?.text ?? ",");

/** Of the signs that join the parts of a name, one can go: `joiner` is the language's commonest. */
export function delimiters(joiner: "." | "->" | "::"): Pick<SyntaxTable, "punctuationUnder" | "meaningful"> {
  const parents = Object.entries({ ...PARENTS, [joiner]: "name" });
  // What was hidden from srcML has no element of its own, and a joiner that starts a name joins nothing.
  const isUntold = (sign: TreeNode): boolean => {
    const { field, type, index, parent } = sign;
    if (field === "hidden" || field === "alternative") return true;
    return type === "," ? isBeforeEmptyArgument(sign) : type === joiner && parent?.index === index - 1;
  };
  return {
    punctuationUnder: Object.fromEntries(
      parents.flatMap(([signs, types]) => words(signs).map((sign) => [sign, words(types)])),
    ),
    meaningful: Object.fromEntries(parents.flatMap(([, types]) => words(types).map((type) => [type, isUntold]))),
  };
}

/** srcML's table for C, C++ and C#. */
export const cFamily: Omit<SyntaxTable, "functions"> = {
  specialNames: { "'operator'": "name" },
  comments: ["comment"],
  ...delimiters("."),
};
