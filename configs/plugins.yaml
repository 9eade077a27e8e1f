# yaml-language-server: $schema=../config.schema.json
# Steps of one's own, beside the built-in ones.
inputDir: examples/java
outputDir: out/plugins
plugins: [examples/plugins/return-types.js]
label: return type
filters:
  - no blank functions
  - { name: by parameter count, most: 1 }
storage: [node types, json AST]
