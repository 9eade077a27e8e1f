# yaml-language-server: $schema=../../study.schema.json
# The two models of Utkin et al. under their eight parsers. Training takes under two hours on two cores:
#   treemill compare bench/configs/study-models.yaml "$(npx tsx bench/maven-corpus.ts)"
outputDir: out/study-models
label: function name
filters:
  - no constructors
  - no blank functions
  - { name: by annotations, annotations: [Override] }
  - { name: by tree size, maxTreeSize: 5000 }
compressBeforeSaving: true
storage:
  - { name: code2seq, length: 9, width: 2, maxPathContextsPerEntity: 200 }
  - json AST
parsers: [javaparser, jdt, javalang, srcml, antlr, tree_sitter, psi, spoon]
models:
  - { name: code2seq, size: small, epochs: 2 }
  - { name: treelstm, size: small, epochs: 2 }
seeds: [1, 2, 3]
jobs: 2
