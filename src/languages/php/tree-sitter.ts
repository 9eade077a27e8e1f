import type { TreeNode } from "../../tree/tree.js";
import type { FunctionRule } from "../../parsers/syntax-table.js";
import type { TreeSitterGrammar } from "../../parsers/tree-sitter/grammar.js";
import { nextSibling, partsOf, previousSibling } from "../shared/nodes.js";
import { respell } from "./respellings.js";

function constructorName(node: TreeNode): TreeNode | undefined {
  const name = node.child("name");
  return name?.text.toLowerCase() === "__construct" ? name : undefined;
}

const func: FunctionRule = {
  name: "@name",
  parameters: "@parameters/simple_parameter|variadic_parameter|property_promotion_parameter",
  returnType: "@return_type",
  modifiers: "visibility_modifier|static_modifier|final_modifier|abstract_modifier",
  annotations: "@attributes/attribute_group/attribute/*[0]",
  body: "@body",
};

/** `<?=` prints what follows it. */
const isEchoTag = ({ text }: TreeNode): boolean => text === "<?=";

/** `$a->{b}` takes the member's name from the constant `b`. */
const COMPUTED_NAME = ["{", "}"];

/** In a string, `$a[b]` has the key `'b'` and `${a}` is `$a`. Within braces, both names are constants. */
function changesReading(brace: TreeNode): boolean {
  const inner = brace.type === "{" ? nextSibling(brace) : brace.type === "}" ? previousSibling(brace) : undefined;
  if (inner?.type !== "subscript_expression") return inner?.type === "dynamic_variable_name";
  const [array, , key] = partsOf(inner);
  return array.type === "variable_name" && BARE_KEY.test(key.text);
}

/** Without braces, a number such as `01` or `0x1` is a string too. */
const BARE_KEY = /^(?!0$|-?[1-9]\d*$)-?[\w\u0080-\uffff]+$/;

export const treeSitter: TreeSitterGrammar = {
  packageName: "tree-sitter-php",
  member: "php",
  wasmFile: "tree-sitter-php.wasm",
  respell,
  table: {
    functions: {
      function_definition: func,
      method_declaration: { ...func, isConstructor: constructorName },
    },
    parameters: {
      simple_parameter: { name: "@name", type: "@type" },
      variadic_parameter: { name: "@name", type: "@type|..." },
      property_promotion_parameter: { name: ["variable_name@name", "by_ref@name/variable_name"], type: "@type" },
    },
    enclosing: {
      class_declaration: { kind: "class", name: "@name" },
      interface_declaration: { kind: "interface", name: "@name" },
      trait_declaration: { kind: "trait", name: "@name" },
      enum_declaration: { kind: "enum", name: "@name" },
      anonymous_class: { kind: "anonymous class" },
    },
    plainName: "name",
    comments: ["comment"],
    strings: ["string", "encapsed_string", "heredoc", "nowdoc", "shell_command_expression"],
    interpolations: ["variable_name", "dynamic_variable_name"],
    // `.` joins strings and `@` silences errors, so they are operators.
    punctuation: [
      ...["(", ")", "{", "}", "[", "]", ";", ",", "->", "::", "\\", "$", "#[", "php_tag", "php_end_tag"],
      ...['"', "`", "<<<", "heredoc_start", "heredoc_end"],
    ],
    punctuationUnder: {
      "[": ["subscript_expression"],
      "]": ["subscript_expression"],
      ",": ["arguments", "formal_parameters", "array_creation_expression", "match_block"],
      ":": [
        ...["function_definition", "method_declaration", "anonymous_function", "arrow_function", "argument"],
        ...["enum_declaration", "declare_statement", "for_statement", "colon_block", "switch_block"],
        ...["case_statement", "default_statement", "named_label_statement"],
      ],
    },
    meaningful: {
      program: isEchoTag,
      text_interpolation: isEchoTag,
      encapsed_string: changesReading,
      heredoc_body: changesReading,
      shell_command_expression: changesReading,
      // `\A\B` starts at the root, and `A\B` in the current namespace.
      qualified_name: (backslash) => nextSibling(backslash)?.type === "namespace_name",
      class_constant_access_expression: COMPUTED_NAME,
      member_access_expression: COMPUTED_NAME,
      member_call_expression: COMPUTED_NAME,
      nullsafe_member_access_expression: COMPUTED_NAME,
      nullsafe_member_call_expression: COMPUTED_NAME,
      scoped_call_expression: COMPUTED_NAME,
    },
  },
};
