import type { TreeNode } from "../../tree/tree.js";
import type { FunctionRule, SyntaxTable } from "../../parsers/syntax-table.js";

const isCode = ({ type }: TreeNode): boolean => type !== "Comment";

/** A type, and the `[]` and `...` of its declaration. */
function spellType(declaration: TreeNode): string | null {
  const { children } = declaration;
  const type = children.find(({ field, token }) => field === "type" || field === "return_type" || token === "void");
  if (!type) return null;
  let spelling = type.text;
  for (const leaf of type.leaves()) if (!isCode(leaf)) spelling = spelling.replace(leaf.text, " ");
  const marks = children.filter((child) => child.type === "Delimiter");
  return spelling + marks.map(({ text }) => (text === "[" ? "[]" : text)).join("");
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
    "InnerClassCreator:selector": { kind: "anonymous class" },
    InnerClassCreator: { kind: "anonymous class" },
  },
  comments: ["Comment"],
};
