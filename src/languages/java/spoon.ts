import type { TreeNode } from "../../tree/tree.js";
import type { FunctionRule, SyntaxTable } from "../../parsers/syntax-table.js";
import { writtenTypes } from "./written-types.js";

const comments = ["CtComment", "CtJavaDoc"];
const { returnType, parameterType } = writtenTypes([...comments, "modifier", "annotation", "typeParameter", "word"]);

const NAME_FIELDS: readonly (string | null)[] = ["type", "annotationType"];

const isWritten = ({ tree, index }: TreeNode): boolean => tree.start[index] < tree.end[index];

/** Spoon hangs an annotation on the method, on its type or on both, and only one copy has the written name. */
function annotations(method: TreeNode): TreeNode[] {
  const owners = [method];
  for (let type = method.child("type"); type; type = type.child("type")) owners.push(type);
  const name = method.child("name")?.index ?? 0;
  return owners
    .flatMap((owner) => owner.children.filter(({ field, index }) => field === "annotation" && index < name))
    .flatMap((annotation) =>
      annotation.children.filter((child) => NAME_FIELDS.includes(child.field) && child.child("name")),
    )
    .sort((one, other) => method.tree.start[one.index] - method.tree.start[other.index]);
}

// A member that Spoon made up, such as a default constructor, has an `implicitName` and so is no function.
const method: FunctionRule = {
  name: "@name",
  parameters: (node) => node.children.filter((child) => child.field === "parameter" && isWritten(child)),
  returnType,
  modifiers: "@modifier",
  annotations,
  body: "@body",
};

export const spoon: SyntaxTable = {
  functions: { CtMethod: method, CtAnnotationMethod: method, CtConstructor: { ...method, isConstructor: true } },
  parameters: { CtParameter: { name: "@name", type: parameterType } },
  enclosing: {
    CtClass: { kind: "class", name: "@name" },
    CtInterface: { kind: "interface", name: "@name" },
    CtEnum: { kind: "enum", name: "@name" },
    CtRecord: { kind: "record", name: "@name" },
    CtAnnotationType: { kind: "annotation", name: "@name" },
    "CtClass:constant": { kind: "enum constant", name: "../../@name" },
    "CtClass:anonymous": { kind: "anonymous class" },
  },
  comments,
};
