import { paths, type ScopeRules } from "../../analysis/rules.js";
import type { TreeNode } from "../../tree/tree.js";
import { followsCfg } from "./cfg.js";
import { isMemberInMacro, macroTokensIn } from "./macros.js";

// By convention, a name with a capital in a pattern is a constant or a variant.
const LOCAL = { kind: "local", names: /^\P{Lu}/u } as const;
const UNDER_CFG = { ...LOCAL, after: "..", when: ({ parent }: TreeNode) => followsCfg(parent as TreeNode) };

export default {
  // Among a macro's tokens, the grammar takes a variable such as `str` or `default` for a keyword.
  names: ["identifier|shorthand_field_identifier|self", "token_tree/primitive_type|default|union|gen"],
  scopes: {
    block: "block|match_arm|for_expression|while_expression|if_expression",
    function: "function_item|function_signature_item|closure_expression|function_type",
  },
  isolated: "function_item",
  patterns: paths(`tuple_pattern|slice_pattern|ref_pattern|mut_pattern|reference_pattern|or_pattern|captured_pattern/*
    field_pattern/* tuple_struct_pattern|struct_pattern/!@type match_pattern/!@condition parameter/@pattern
    self_parameter/self`),
  declarations: [
    // A `let` that may be left out does not hide the earlier value. In a function's body, that may be a parameter's.
    { ...UNDER_CFG, at: "function_item/@body/let_declaration/@pattern", reuses: "visible" },
    { ...UNDER_CFG, at: "let_declaration/@pattern", reuses: "own" },
    { ...LOCAL, at: "let_declaration/@pattern", after: ".." },
    { ...LOCAL, at: "let_condition/@pattern", after: "..", until: "@consequence|@body", reuses: "own" },
    { ...LOCAL, at: "for_expression/@pattern", from: "@body" },
    { ...LOCAL, at: "match_arm/@pattern", reuses: "own" },
    { ...LOCAL, kind: "parameter", at: "parameters|closure_parameters/*" },
    {
      ...LOCAL,
      at: "token_tree/identifier",
      when: ({ tree, index }) => macroTokensIn(tree).declared.has(index),
      seenBy: ({ tree, index }) => macroTokensIn(tree).declared.get(index) as [number, number],
    },
  ],
  implied: [
    {
      at: "token_tree/string_literal|raw_string_literal",
      names: ({ tree, index }) => macroTokensIn(tree).formats.get(index)?.names ?? [],
    },
  ],
  members: paths(`scoped_identifier|scoped_type_identifier|label|lifetime|attribute|use_list|use_declaration/*
    macro_invocation/@macro function_item|function_signature_item|const_item|static_item|enum_variant/@name`),
  isMember: (name) => isMemberInMacro(name) || macroTokensIn(name.tree).namedArguments.has(name.index),
} satisfies ScopeRules;
