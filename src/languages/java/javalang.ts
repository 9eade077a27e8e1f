import type { TreeNode } from "../../tree/tree.js";
import type { FunctionRule, SyntaxTable } from "../../parsers/syntax-table.js";

const isCode = ({ type }: TreeNode): boolean => type !== "Comment";

/** A type, and the `[]` and `...` of its declaration, which have no nodes and so lie between the children. */
function spellType(declaration: TreeNode): string | null {
  const { children, tree, index } = declaration;
  const type = children.find(({ field, token }) => field === "type" || field === "return_type" || token === "void");
  if (!type) return null;
  let spelling = type.text;
  for (const leaf of type.leaves()) if (!isCode(leaf)) spelling = spelling.replace(leaf.text, " ");
  let between = "";
  let from = tree.start[index];
  for (const child of children) {
    between += tree.text.slice(from, tree.start[child.index]);
    from = tree.end[child.index];
  }
  between += tree.text.slice(from, tree.end[index]);
  return spelling + (between.match(/[[\]]|\.\.\./g) ?? []).join("");
}

/** In `a.f()` it is a name before the call's own. In `this.f()` and `g().f()` the call is a selector of its receiver. */
function receiverOf(call: TreeNode): TreeNode | undefined {
  if (call.field !== "selectors") return call.children.filter(({ type }) => type === "Identifier").at(-2);
  const before = call.parent?.children.findLast((sibling) => sibling.index < call.index && isCode(sibling));
  // Any other sibling is an argument or an earlier selector. The call itself then stands for "not this object".
  return before?.isLeaf ? before : call;
}

const method: FunctionRule = {
  name: "Identifier[0]",
  parameters: "@parameters",
  returnType: { spell: spellType },
  modifiers: (node) => {
    // An annotation's element has its `default` after the name.
    const { children } = node;
    const name = children.findIndex(({ type }) => type === "Identifier");
    return children.slice(0, name).filter(({ type }) => type === "Modifier");
  },
  annotations: "@annotations/Identifier|QualifiedName",
  body: "@body",
};

export const javalang: SyntaxTable = {
  functions: {
    MethodDeclaration: method,
    AnnotationMethod: method,
    ConstructorDeclaration: { ...method, isConstructor: true },
  },
  parameters: { FormalParameter: { name: "Identifier", type: { spell: spellType } } },
  enclosing: {
    ClassDeclaration: { kind: "class", name: "Identifier" },
    InterfaceDeclaration: { kind: "interface", name: "Identifier" },
    EnumDeclaration: { kind: "enum", name: "Identifier" },
    AnnotationDeclaration: { kind: "annotation", name: "Identifier" },
    EnumConstantDeclaration: { kind: "enum constant", name: "Identifier" },
    ClassCreator: { kind: "anonymous class" },
    InnerClassCreator: { kind: "anonymous class" },
  },
  calls: {
    MethodInvocation: { name: "Identifier[-1]", receiver: receiverOf },
    SuperMethodInvocation: { name: "Identifier[-1]" },
    MethodReference: { name: "@method/Identifier", receiver: "*[0]" },
  },
  comments: ["Comment"],
};
