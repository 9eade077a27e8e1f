import type { ChevrotainGrammar } from "../../parsers/chevrotain/to-tree.js";
import type { FunctionRule, SyntaxTable } from "../../parsers/syntax-table.js";
import type { TreeNode } from "../../tree/tree.js";
import { childOf } from "../shared/nodes.js";

const COMMENTS = ["LineComment", "TraditionalComment"];
/** These hold their own parentheses, which say nothing even when they are empty. */
const WITH_PARENTHESES = [
  ...["methodDeclarator", "constructorDeclarator", "annotationInterfaceElementDeclaration"],
  ...["unqualifiedClassInstanceCreationExpression", "unqualifiedExplicitConstructorInvocation"],
  "qualifiedExplicitConstructorInvocation",
];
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
  comments: COMMENTS,
  punctuation: [
    ...["LBrace", "RBrace", "LCurly", "RCurly", "LSquare", "RSquare"],
    ...["Semicolon", "Comma", "Dot", "At", "ColonColon"],
  ],
  punctuationUnder: {
    LBrace: WITH_PARENTHESES,
    RBrace: WITH_PARENTHESES,
    Less: ["typeArguments", "typeParameters", "diamond"],
    Greater: ["typeArguments", "typeParameters", "diamond"],
    Colon: ["switchBlockStatementGroup", "labeledStatement", "enhancedForStatement", "assertStatement"],
  },
};

export const chevrotain: ChevrotainGrammar = { table, nameToken: "Identifier", joinedRules: ["shiftOperator"] };
