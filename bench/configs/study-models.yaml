# yaml-language-server: $schema=../../study.schema.json
# Two small models under four parsers, in about an hour on two cores:
#   treemill compare bench/configs/study-models.yaml "$(npx tsx bench/maven-corpus.ts)"
outputDir: out/study-models
preset: astminer
label: function name
filters:
  - no constructors
  - no blank functions
  - { name: by annotations, annotations: [Override] }
  - { name: by tree size, maxTreeSize: 5000 }
compressBeforeSaving: true
storage:
  - { name: code2seq, length: 9, width: 2, maxPathContextsPerEntity: 1000 }
  - csv AST
parsers: [javaparser, jdt, tree_sitter, psi]
models:
  - { name: code2seq, size: small, epochs: 2 }
  - { name: treelstm, size: small, epochs: 2 }
seeds: [1, 2]
jobs: 2
