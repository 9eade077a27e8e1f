# yaml-language-server: $schema=../study.schema.json
# A parser study that needs no JVM and takes about a minute:
#   treemill compare configs/quick-study.yaml
# The examples are too few to learn from, so the parsers are not ranked. For real scores, name your own corpus:
#   treemill compare configs/quick-study.yaml corpus -o out/my-study
inputDir: examples/java
outputDir: out/quick-study
parsers:
  - tree_sitter
  - chevrotain
  - { name: chevrotain, compressBeforeSaving: true, as: chevrotain-compressed }
models:
  - { name: code2seq, size: small, epochs: 5 }
  - { name: treelstm, size: small, epochs: 5 }
seeds: [1, 2]
