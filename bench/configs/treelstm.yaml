# yaml-language-server: $schema=../../config.schema.json
# Trees for TreeLSTM:
#   treemill mine bench/configs/treelstm.yaml "$(npx tsx bench/maven-corpus.ts)" -o out/treelstm
preset: astminer
parser: javaparser
label: function name
filters:
  - no constructors
  - no blank functions # abstract ones among them
  - name: by annotations # the name of an override was chosen elsewhere
    annotations: [Override]
  - name: by tree size
    maxTreeSize: 5000
compressBeforeSaving: true
storage: json AST
