import { paths, type ScopeRules } from "../../analysis/rules.js";
import type { TreeNode } from "../../tree/tree.js";

const FUNCTIONS = "function_declaration|method_declaration|func_literal";
const LOCAL = { kind: "local", names: /^(?!_$)/ } as const;

/** The key of a struct's literal is a field. Where the type is left out, it is taken for a struct. */
function isFieldKey({ parent, text }: TreeNode): boolean {
  if (parent?.field !== "key") return false;
  const type = parent.parent?.parent?.parent?.child("type")?.type ?? "";
  // Only a field with a capital can be named from another package.
  if (type === "qualified_type") return /^\p{Lu}/u.test(text);
  return !/^(?:map|slice|array|implicit_length_array)_type$/.test(type);
}

export default {
  // Types, packages and variables hide one another. The grammar may read `fs[a[i]](x)` as a generic call, too.
  names: "identifier|package_identifier|type_identifier",
  scopes: {
    // A function's body is one scope with its parameters.
    block: paths(`statement_list|if_statement|for_statement|labeled_statement/block if_statement for_statement
      expression_switch_statement type_switch_statement expression_case type_case default_case communication_case`),
    function: FUNCTIONS,
  },
  patterns: "expression_list@left|expression_list@alias/*",
  declarations: [
    {
      kind: "field",
      at: paths("source_file/*/var_spec|const_spec/@name source_file/*/*/var_spec/@name"),
      isHoisted: true,
    },
    { ...LOCAL, at: "var_spec|const_spec/@name", after: ".." },
    { ...LOCAL, at: "short_var_declaration/@left", after: "..", reuses: "own" },
    { ...LOCAL, at: "range_clause|receive_statement/:=/../@left", after: ".." },
    { ...LOCAL, at: "type_switch_statement/@alias", after: "../@value" },
    { ...LOCAL, kind: "parameter", at: `${FUNCTIONS}/parameter_list/*/@name`, from: "@body" },
    { kind: "field", at: "statement_list/type_declaration/*/@name" },
  ],
  implied: [{ at: "return_statement/return", ofFunction: "@result/*/@name" }],
  members: [
    "function_declaration|parameter_declaration|variadic_parameter_declaration|type_parameter_declaration/@name",
    "qualified_type|import_spec/@name",
    "package_clause/*",
  ],
  isMember: isFieldKey,
} satisfies ScopeRules;
