# yaml-language-server: $schema=../../config.schema.json
# Path contexts for Code2Seq:
#   treemill mine bench/configs/code2seq.yaml "$(npx tsx bench/maven-corpus.ts)" -o out/code2seq
preset: astminer
parser: jdt
label: function name
filters:
  - no constructors
  - no blank functions # abstract ones among them
  - name: by annotations # the name of an override was chosen elsewhere
    annotations: [Override]
  - name: by tree size
    maxTreeSize: 5000
compressBeforeSaving: true
storage:
  name: code2seq
  length: 9
  width: 2
  maxPathContextsPerEntity: 1000
