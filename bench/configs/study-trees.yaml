# yaml-language-server: $schema=../../study.schema.json
# The trees and the speed of every Java parser, plain and compressed:
#   treemill compare bench/configs/study-trees.yaml "$(npx tsx bench/maven-corpus.ts)"
outputDir: out/study-trees
preset: astminer
label: function name
filters:
  - no constructors
  - no blank functions
  - { name: by annotations, annotations: [Override] }
  - { name: by tree size, maxTreeSize: 5000 }
storage: csv AST
parsers:
  - javaparser
  - jdt
  - javalang
  - srcml
  - antlr
  - tree_sitter
  - chevrotain
  - psi
  - spoon
  - { name: javaparser, compressBeforeSaving: true, as: javaparser-compressed }
  - { name: jdt, compressBeforeSaving: true, as: jdt-compressed }
  - { name: javalang, compressBeforeSaving: true, as: javalang-compressed }
  - { name: srcml, compressBeforeSaving: true, as: srcml-compressed }
  - { name: antlr, compressBeforeSaving: true, as: antlr-compressed }
  - { name: tree_sitter, compressBeforeSaving: true, as: tree_sitter-compressed }
  - { name: chevrotain, compressBeforeSaving: true, as: chevrotain-compressed }
  - { name: psi, compressBeforeSaving: true, as: psi-compressed }
  - { name: spoon, compressBeforeSaving: true, as: spoon-compressed }
