import type { FunctionRule, ParameterRule } from "../../parsers/syntax-table.js";
import type { TreeSitterGrammar } from "../../parsers/tree-sitter/grammar.js";
import { constructorName, instanceModifiers, loneCall, singletonModifiers } from "./tree-sitter-hooks.js";

const method: FunctionRule = { name: "@name", parameters: "@parameters/!(|)|,|hash_splat_nil|ERROR", body: "@body" };

const named: ParameterRule = { name: "@name" };

export const treeSitter: TreeSitterGrammar = {
  packageName: "tree-sitter-ruby",
  wasmFile: "tree-sitter-ruby.wasm",
  // The scanner keeps the length of a heredoc's name in one byte, and aborts the process on a longer one.
  maxScannerBytes: 6 + 255,
  table: {
    functions: {
      method: { ...method, modifiers: instanceModifiers, isConstructor: constructorName },
      singleton_method: { ...method, modifiers: singletonModifiers, owner: "constant@object", self: "@object" },
    },
    parameters: {
      optional_parameter: named,
      keyword_parameter: named,
      splat_parameter: named,
      hash_splat_parameter: named,
      block_parameter: named,
      forward_parameter: named,
    },
    enclosing: {
      class: { kind: "class", name: "@name" },
      module: { kind: "module", name: "@name" },
      singleton_class: { kind: "singleton class", name: "@value" },
    },
    calls: {
      call: { name: "@method", receiver: "@receiver" },
      identifier: { name: loneCall },
    },
    ownReceivers: ["self"],
    comments: ["comment", "uninterpreted"],
    strings: ["string", "bare_string", "bare_symbol", "delimited_symbol", "regex", "subshell", "heredoc_body"],
    interpolations: ["interpolation"],
    // `end` is Ruby's closing brace.
    punctuation: [
      ...["(", ")", "{", "}", "[", "]", ";", ",", ".", "::", "end"],
      ...['"', ':"', "#{", "%w(", "%i(", "heredoc_end"],
    ],
    punctuationUnder: {
      ":": ["pair", "keyword_parameter", "keyword_pattern"],
      "|": ["block_parameters"],
      "/": ["regex"],
      "`": ["subshell"],
    },
  },
};
