import type { ChevrotainGrammar } from "../../parsers/chevrotain/to-tree.js";
import type { FunctionRule, SyntaxTable } from "../../parsers/syntax-table.js";
import type { TreeNode } from "../../tree/tree.js";
import { childOf } from "../shared/nodes.js";

const COMMENTS = ["LineComment", "TraditionalComment"];
const PARAMETERS = "formalParameterList/formalParameter/*";

/** java-parser takes a record for a method of type `record` where its body could be a block, as an empty one can. */
function methodName(node: TreeNode): TreeNode | undefined {
  const header = childOf(node, "methodHeader");
  if (childOf(header, "result")?.text === "record") return undefined;
  return childOf(childOf(header, "methodDeclarator"), "Identifier");
}

function method(modifier: string): FunctionRule {
  return {
    name: methodName,
    parameters: `methodHeader/methodDeclarator/${PARAMETERS}`,
    returnType: ["methodHeader/result", "methodHeader/methodDeclarator/dims"],
    modifiers: `${modifier}/!annotation`,
    annotations: `${modifier}|methodHeader/annotation/typeName`,
    body: "methodBody/block",
  };
}

const constructor = {
  modifiers: "constructorModifier/!annotation",
  annotations: "constructorModifier/annotation/typeName",
  body: "constructorBody",
  isConstructor: true,
};

function sibling(node: TreeNode | null, distance: number): TreeNode | undefined {
  const siblings = node?.parent?.children.filter(({ type }) => !COMMENTS.includes(type)) ?? [];
  return siblings[siblings.findIndex(({ index }) => index === node?.index) + distance];
}

/** A call has no node: it is a part of a `primary` with arguments as the next part. */
function isCalled(part: TreeNode | null): boolean {
  return childOf(sibling(part, 1), "methodInvocationSuffix") !== undefined;
}

function nameParts(dottedName: TreeNode): TreeNode[] {
  return dottedName.children.flatMap((part) => childOf(part, "fqnOrRefTypePartCommon") ?? []);
}

const table: SyntaxTable = {
  functions: {
    methodDeclaration: method("methodModifier"),
    interfaceMethodDeclaration: method("interfaceMethodModifier"),
    annotationInterfaceElementDeclaration: {
      name: "Identifier",
      returnType: "unannType|dims",
      modifiers: "annotationInterfaceElementModifier/!annotation",
      annotations: "annotationInterfaceElementModifier/annotation/typeName",
    },
    constructorDeclaration: {
      ...constructor,
      name: "constructorDeclarator/simpleTypeName/typeIdentifier/Identifier",
      parameters: `constructorDeclarator/${PARAMETERS}`,
    },
    compactConstructorDeclaration: { ...constructor, name: "simpleTypeName/typeIdentifier/Identifier" },
  },
  parameters: {
    variableParaRegularParameter: {
      name: "variableDeclaratorId/!dims",
      type: ["unannType", "variableDeclaratorId/dims"],
    },
    variableArityParameter: { name: "Identifier", type: "unannType|DotDotDot" },
  },
  enclosing: {
    normalClassDeclaration: { kind: "class", name: "typeIdentifier" },
    normalInterfaceDeclaration: { kind: "interface", name: "typeIdentifier" },
    enumDeclaration: { kind: "enum", name: "typeIdentifier" },
    recordDeclaration: { kind: "record", name: "typeIdentifier" },
    annotationInterfaceDeclaration: { kind: "annotation", name: "typeIdentifier" },
    enumConstant: { kind: "enum constant", name: "Identifier" },
    unqualifiedClassInstanceCreationExpression: { kind: "anonymous class" },
  },
  calls: {
    fqnOrRefType: {
      name: (node) => (isCalled(node.parent) ? childOf(nameParts(node).at(-1), "Identifier") : undefined),
      receiver: (node) => nameParts(node).at(-2),
    },
    primarySuffix: {
      name: (node) => (isCalled(node) ? childOf(node, "Identifier") : undefined),
      receiver: (node) => sibling(node, -1),
    },
    methodReferenceSuffix: { name: "Identifier", receiver: (node) => sibling(node.parent, -1) },
  },
  comments: COMMENTS,
  punctuation: [
    ...["LBrace", "RBrace", "LCurly", "RCurly", "LSquare", "RSquare"],
    ...["Semicolon", "Comma", "Dot", "DotDotDot", "At", "ColonColon"],
  ],
  punctuationUnder: {
    Less: ["typeArguments", "typeParameters", "diamond"],
    Greater: ["typeArguments", "typeParameters", "diamond"],
    Colon: ["switchBlockStatementGroup", "labeledStatement", "enhancedForStatement", "assertStatement"],
  },
};

export const chevrotain: ChevrotainGrammar = { table, nameToken: "Identifier", joinedRules: ["shiftOperator"] };
