# yaml-language-server: $schema=../study.schema.json
# The study of "Evaluating the Impact of Source Code Parsers on ML4SE Models" (Utkin, Spirin, Bogomolov and Bryksin):
# eight parsers, two models and five seeds, so 80 training runs. Get its corpus, Java-norm, from
# doi 10.5281/zenodo.6366599, and name the folder that holds the training, validation and test folders:
#   treemill compare configs/java-norm.yaml path/to/java-norm
outputDir: out/java-norm

# The paper states neither of these two. We infer them: it mined with an extension of astminer that added
# compression, and its trees' depths are nearer to those of our compressed trees than of our plain ones.
preset: astminer
compressBeforeSaving: true

label: function name
# The paper lists no filters. These leave out the methods whose bodies do not explain their names.
filters:
  - no constructors
  - no blank functions
  - { name: by annotations, annotations: [Override] }
parsers: [antlr, jdt, javalang, javaparser, psi, spoon, srcml, tree_sitter]
models: [code2seq, treelstm]
seeds: [1, 2, 3, 4, 5]
