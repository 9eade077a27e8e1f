import { paths, type ScopeRules } from "../../analysis/rules.js";
import type { TreeNode } from "../../tree/tree.js";
import { localsIn } from "../shared/c-family/locals.js";

const PARAMETERS = "parameter_declaration|optional_parameter_declaration|variadic_parameter_declaration";

/** The parameters of a prototype, or of a pointer to a function, are no variables. */
function isOfDefinition(declarator: TreeNode): boolean {
  let holder = declarator.parent?.parent?.parent;
  while (holder?.type.endsWith("_declarator")) holder = holder.parent;
  return /^(?:function_definition|lambda_expression|catch_clause)$/.test(holder?.type ?? "");
}

const isLocal = ({ tree, index }: TreeNode): boolean => localsIn(tree).has(tree.parent[index]);

export default {
  // The grammar reads `Lock lock(mutex);` as a prototype, and `mutex` as a type.
  names: [
    "identifier",
    "declaration/function_declarator/@parameters/parameter_declaration/type_identifier",
    "field_expression/.*/../@field",
  ],
  scopes: {
    block: [
      "compound_statement|for_statement|for_range_loop|if_statement|while_statement|switch_statement|catch_clause",
      "enum_specifier/class|struct/../@body",
    ],
    function: "function_definition|lambda_expression",
  },
  patterns: [
    "init_declarator|pointer_declarator|array_declarator|function_declarator/@declarator",
    "parenthesized_declarator|attributed_declarator|reference_declarator|structured_binding_declarator/*",
    "variadic_declarator/*",
  ],
  declarations: [
    // Each branch of an `#if` may declare the same variable.
    { kind: "local", at: "declaration/@declarator", when: isLocal, reuses: "own" },
    { kind: "local", at: "for_range_loop/@declarator", from: "@body" },
    { kind: "local", at: "lambda_capture_initializer/@left", after: ".." },
    { kind: "parameter", at: `${PARAMETERS}/@declarator`, when: isOfDefinition },
    { kind: "field", at: "enumerator/@name" },
  ],
  members: paths(`qualified_identifier|template_function|destructor_name|using_declaration/identifier
    preproc_params|preproc_defined/* preproc_def|preproc_function_def|preproc_ifdef/@name attribute/@prefix|@name
    gnu_asm_input_operand|gnu_asm_output_operand/@symbol gnu_asm_goto_list/*
    ${PARAMETERS}|function_declarator/@declarator ${PARAMETERS}/*/@declarator ${PARAMETERS}/reference_declarator/*`),
} satisfies ScopeRules;
