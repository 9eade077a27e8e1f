# yaml-language-server: $schema=../config.schema.json
# Compressed trees for TreeLSTM, without overrides and outliers.
inputDir: examples/java
outputDir: out/trees
filters:
  - no blank functions
  - { name: by annotations, annotations: [Override, Test] }
  - { name: by tree size, maxTreeSize: 1000 }
  - { name: by function name length, maxWordsNumber: 7 }
compressBeforeSaving: true
storage: { name: json AST, withPaths: true }
