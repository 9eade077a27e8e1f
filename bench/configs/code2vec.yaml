# code2vec's dataset for the Maven corpus, with treemill's own defaults. The input is given on the command line.
parser: tree_sitter
filters:
  - no constructors
  - no blank functions # abstract ones among them
  - name: by annotations # the name of an override was chosen elsewhere
    annotations: [Override]
  - name: by tree size
    maxTreeSize: 5000
storage: { name: code2vec, maxPathContextsPerEntity: 200 }
