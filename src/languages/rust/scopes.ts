import { paths, type ScopeRules } from "../../analysis/rules.js";
import type { TreeNode } from "../../tree/tree.js";
import { partBeside } from "../shared/nodes.js";

// By convention, a name with a capital in a pattern is a constant or a variant.
const LOCAL = { kind: "local", names: /^\P{Lu}/u } as const;

/** A macro's arguments are only tokens, so their neighbours must tell a member from a variable. */
function isMemberInMacro(name: TreeNode): boolean {
  if (name.parent?.type !== "token_tree") return false;
  const [before = "", after = ""] = [partBeside(name, "before")?.type, partBeside(name, "after")?.type];
  return /^(?:\.|::|')$/.test(before) || /^(?:::|!)$/.test(after);
}

export default {
  names: "identifier|shorthand_field_identifier|self",
  scopes: {
    block: "block|match_arm|for_expression|while_expression|if_expression",
    function: "function_item|function_signature_item|closure_expression|function_type",
  },
  isolated: "function_item",
  patterns: paths(`tuple_pattern|slice_pattern|ref_pattern|mut_pattern|reference_pattern|or_pattern|captured_pattern/*
    field_pattern/* tuple_struct_pattern|struct_pattern/!@type match_pattern/!@condition parameter/@pattern
    self_parameter/self`),
  declarations: [
    { ...LOCAL, at: "let_declaration/@pattern", after: ".." },
    { ...LOCAL, at: "let_condition/@pattern", after: "..", until: "@consequence|@body", reuses: "own" },
    { ...LOCAL, at: "for_expression/@pattern", from: "@body" },
    { ...LOCAL, at: "match_arm/@pattern", reuses: "own" },
    { ...LOCAL, kind: "parameter", at: "parameters|closure_parameters/*" },
  ],
  members: paths(`scoped_identifier|scoped_type_identifier|label|lifetime|attribute|use_list|use_declaration/*
    macro_invocation/@macro function_item|function_signature_item|const_item|static_item|enum_variant/@name`),
  isMember: isMemberInMacro,
} satisfies ScopeRules;
