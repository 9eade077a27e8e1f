# yaml-language-server: $schema=../config.schema.json
# A parser of one's own, for a language that treemill does not know.
inputDir: examples/foreign/code
outputDir: out/foreign
parser:
  name: foreign
  mode: fast
  command: [python3, examples/foreign/python_adapter.py]
  extensions: [.py]
  table:
    functions:
      FunctionDef: { name: "@name", parameters: "@args/arg", returnType: "@returns", body: "@body" }
    parameters:
      arg: { name: "@arg", type: "@annotation" }
    calls:
      Call: { name: Name@func }
storage: json AST
