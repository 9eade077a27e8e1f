# yaml-language-server: $schema=../config.schema.json
# A config as astminer takes it. The preset, its one new line, brings that tool's defaults.
preset: astminer
inputDir: examples/java
outputDir: out/astminer
parser:
  name: tree_sitter
  languages: [java]
filters:
  - name: by modifiers
    modifiers: [abstract]
  - name: by words number
    maxTokenWordsNumber: 50
label:
  name: function name
storage:
  name: code2vec
  maxPathLength: 8
  maxPathWidth: 2
collectMetadata: true
numOfThreads: 2
