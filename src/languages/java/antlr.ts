import { join } from "node:path";
import { packageRoot } from "../../core/package.js";
import type { AntlrGrammar } from "../../parsers/antlr/grammar.js";

const NAME = "identifier/*";
const CONSTRUCTOR = "constructorDeclaration|compactConstructorDeclaration";
const FUNCTION = `methodDeclaration|${CONSTRUCTOR}`;

const CONTEXTUAL_KEYWORDS =
  "EXPORTS MODULE NON OPEN OPENS PROVIDES REQUIRES TO TRANSITIVE USES WHEN WITH PERMITS RECORD SEALED YIELD";

export const antlr: AntlrGrammar = {
  files: ["JavaLexer.g4", "JavaParser.g4"].map((name) => join(packageRoot, "grammars", "java", name)),
  startRule: "compilationUnit",
  joinedRules: ["rightShift", "nonSealed"],
  table: {
    functions: {
      // The member holds the modifiers, so it is the function.
      memberDeclaration: {
        name: `${FUNCTION}/identifier|typeIdentifier/*`,
        parameters: `${FUNCTION}/formalParameters/formalParameter`,
        returnType: "methodDeclaration/type|VOID|dimensions",
        modifiers: "modifier/!annotation",
        annotations: "modifier|methodDeclaration/annotation/qualifiedName",
        body: `${FUNCTION}/block`,
        isConstructor: CONSTRUCTOR,
      },
    },
    parameters: { formalParameter: { name: NAME, type: "type|ELLIPSIS|dimensions" } },
    enclosing: {
      classDeclaration: { kind: "class", name: NAME },
      interfaceDeclaration: { kind: "interface", name: NAME },
      enumDeclaration: { kind: "enum", name: NAME },
      recordDeclaration: { kind: "record", name: NAME },
      annotationDeclaration: { kind: "annotation", name: NAME },
      enumConstant: { kind: "enum constant", name: NAME },
      objectCreation: { kind: "anonymous class" },
    },
    specialNames: Object.fromEntries(CONTEXTUAL_KEYWORDS.split(" ").map((type) => [type, "IDENTIFIER"])),
    comments: ["LINE_COMMENT", "BLOCK_COMMENT"],
    punctuation: [
      ...["LEFT_PAREN", "RIGHT_PAREN", "LEFT_BRACE", "RIGHT_BRACE", "LEFT_BRACKET", "RIGHT_BRACKET"],
      ...["SEMICOLON", "COMMA", "DOT", "AT", "DOUBLE_COLON"],
    ],
    punctuationUnder: {
      LESS: ["typeArguments", "typeParameters", "diamond"],
      GREATER: ["typeArguments", "typeParameters", "diamond"],
      COLON: ["switchCase", "labeledStatement", "forEachControl", "assertStatement"],
    },
  },
};
