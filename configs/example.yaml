# yaml-language-server: $schema=../config.schema.json
# Method names from path contexts, for Code2Seq. `npm start` runs this.
inputDir: examples/java
outputDir: out/example
label: function name
storage:
  name: code2seq
  length: 9
  width: 2
  maxPathContextsPerEntity: 200
