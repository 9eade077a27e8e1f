# yaml-language-server: $schema=../config.schema.json
# Every format from one pass, with whole files labelled by their folder.
inputDir: examples/java
outputDir: out/all-storages
label: folder name
storage:
  - code2seq
  - { name: code2vec, maxTokens: 100000, maxPaths: 100000 }
  - json AST
  - csv AST
  - dot AST
  - tokens
  - parquet
