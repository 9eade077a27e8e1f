import type { AdapterDefinition } from "../adapter.js";
import { javaparserTable } from "./javaparser.js";
import { jdtTable } from "./jdt.js";
import { defineJvmAdapter } from "./jvm-adapter.js";
import { psiTable } from "./psi.js";
import { spoonTable } from "./spoon.js";

export const jvmParsers: readonly AdapterDefinition[] = [
  defineJvmAdapter({
    name: "javaparser",
    description: "JavaParser's abstract syntax tree. Needs a JDK and Maven.",
    version: "javaparser 3.28.2",
    mainClass: "JavaParserAdapter",
    table: javaparserTable,
  }),
  defineJvmAdapter({
    name: "jdt",
    otherNames: ["gumtree"],
    description: "Eclipse JDT's abstract syntax tree, which GumTree uses for Java. Needs a JDK and Maven.",
    version: "jdt 3.40.0",
    mainClass: "JdtAdapter",
    table: jdtTable,
  }),
  defineJvmAdapter({
    name: "spoon",
    description: "Spoon's model, with its references and implicit elements. Needs a JDK and Maven.",
    version: "spoon 11.2.1",
    parseSeconds: 60,
    mainClass: "SpoonAdapter",
    table: spoonTable,
  }),
  defineJvmAdapter({
    name: "psi",
    description: "IntelliJ's concrete syntax tree, from the Kotlin compiler. Needs a JDK and Maven.",
    version: "kotlin-compiler-embeddable 2.2.21",
    mainClass: "PsiAdapter",
    table: psiTable,
  }),
];
