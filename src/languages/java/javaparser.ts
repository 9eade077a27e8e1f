import type { FunctionRule, SyntaxTable } from "../../parsers/syntax-table.js";
import { writtenTypes } from "./written-types.js";

const comments = ["LineComment", "BlockComment", "TraditionalJavadocComment", "MarkdownComment"];
const { returnType, parameterType } = writtenTypes([...comments, "modifiers", "annotations", "typeParameters"]);

const method: FunctionRule = {
  name: "@name",
  parameters: "@parameters",
  returnType,
  modifiers: "@modifiers",
  annotations: "@annotations/@name",
  body: "@body",
};

export const javaparser: SyntaxTable = {
  functions: {
    MethodDeclaration: method,
    AnnotationMemberDeclaration: method,
    ConstructorDeclaration: { ...method, isConstructor: true },
    CompactConstructorDeclaration: { ...method, isConstructor: true },
  },
  parameters: { Parameter: { name: "@name", type: parameterType } },
  enclosing: {
    ClassOrInterfaceDeclaration: { kind: "class", name: "@name" },
    "ClassOrInterfaceDeclaration:interface": { kind: "interface", name: "@name" },
    EnumDeclaration: { kind: "enum", name: "@name" },
    RecordDeclaration: { kind: "record", name: "@name" },
    AnnotationDeclaration: { kind: "annotation", name: "@name" },
    EnumConstantDeclaration: { kind: "enum constant", name: "@name" },
    ObjectCreationExpr: { kind: "anonymous class" },
  },
  comments,
};
