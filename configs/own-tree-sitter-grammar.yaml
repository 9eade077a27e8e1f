# yaml-language-server: $schema=../config.schema.json
# A fork in place of the built-in Java grammar. Install it first: npm install tree-sitter-java-orchard
inputDir: examples/java-21
outputDir: out/own-tree-sitter-grammar
parser:
  name: tree_sitter
  grammar: tree-sitter-java-orchard
  language: java
storage: [code2seq, json AST]
