import type { FunctionRule, SyntaxTable } from "../../parsers/syntax-table.js";
import { writtenTypes } from "./written-types.js";

const comments = ["LineComment", "BlockComment", "Javadoc"];
const { returnType, parameterType } = writtenTypes([...comments, "modifiers", "annotations", "typeParameters"]);

const method: FunctionRule = {
  name: "@name",
  parameters: "@parameters",
  returnType,
  modifiers: "Modifier",
  // JDT hangs an annotation that follows the type parameters on the return type.
  annotations: [
    "@modifiers/@typeName",
    "@returnType2/@annotations/@typeName",
    "@returnType2/@type/@annotations/@typeName",
  ],
  body: "@body",
};

export const jdt: SyntaxTable = {
  functions: {
    MethodDeclaration: { ...method, isConstructor: (node) => (node.child("returnType2") ? undefined : node) },
    "MethodDeclaration:compact": { ...method, isConstructor: true },
    AnnotationTypeMemberDeclaration: method,
  },
  parameters: { SingleVariableDeclaration: { name: "@name", type: parameterType } },
  enclosing: {
    TypeDeclaration: { kind: "class", name: "@name" },
    "TypeDeclaration:interface": { kind: "interface", name: "@name" },
    EnumDeclaration: { kind: "enum", name: "@name" },
    RecordDeclaration: { kind: "record", name: "@name" },
    AnnotationTypeDeclaration: { kind: "annotation", name: "@name" },
    EnumConstantDeclaration: { kind: "enum constant", name: "@name" },
    ClassInstanceCreation: { kind: "anonymous class" },
  },
  comments,
};
