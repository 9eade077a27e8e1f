# yaml-language-server: $schema=../config.schema.json
# A language that treemill does not know, from an ANTLR grammar and a table of its node types.
inputDir: examples/grammars/sprout-sources
outputDir: out/own-grammar
parser:
  name: antlr
  grammar: [examples/grammars/Sprout.g4]
  startRule: program
  extensions: [.sprout]
  table:
    functions:
      function: { name: NAME, parameters: parameter, returnType: type, modifiers: pub, body: block }
    parameters:
      parameter: { name: NAME, type: type }
    calls:
      call: { name: NAME }
    comments: [COMMENT]
    punctuation: ["(", ")", "{", "}", "[", "]", ",", ";", ":", "->"]
storage: [code2seq, json AST]
