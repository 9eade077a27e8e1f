import { paths, type ImpliedName, type ScopeRules } from "../../analysis/rules.js";
import type { TreeNode } from "../../tree/tree.js";

// Neither `$this` nor a superglobal is a local.
const NAMES = /^\$(?!(?:this|GLOBALS|_(?:SERVER|GET|POST|FILES|COOKIE|SESSION|REQUEST|ENV))$)/;

const INTERPOLATED = "encapsed_string|heredoc_body|shell_command_expression/dynamic_variable_name";

const isProperty = (type = ""): boolean => type === "property_element" || type === "scoped_property_access_expression";

const quoted = ({ text }: TreeNode): ImpliedName[] => [{ name: `$${text.slice(1, -1)}` }];

/** `compact` takes names, and arrays of names. */
function isInCompact(string: TreeNode): boolean {
  let holder = string.parent;
  while (/^(?:array_element_initializer|array_creation_expression)$/.test(holder?.type ?? ""))
    holder = holder?.parent ?? null;
  const called = holder?.type === "argument" ? holder.parent?.parent?.child("function") : undefined;
  return /^\\?compact$/i.test(called?.text ?? "");
}

export default {
  names: "variable_name",
  scopes: {
    // An arrow function sees the variables around it, and has only its parameters to itself.
    block: "arrow_function",
    function: "function_definition|method_declaration|anonymous_function|property_hook",
  },
  patterns: ["simple_parameter|variadic_parameter|property_promotion_parameter/@name", "by_ref@name/*"],
  declarations: [
    { kind: "parameter", at: "formal_parameters/*", isHoisted: true },
    {
      kind: "local",
      at: "variable_name",
      when: ({ field, parent }) => field !== "name" || !isProperty(parent?.type),
      names: NAMES,
      isHoisted: true,
      isImplicit: true,
    },
  ],
  implied: [
    { at: "argument|array_element_initializer/string|encapsed_string", when: isInCompact, names: quoted },
    { at: "dynamic_variable_name/string|encapsed_string/..", names: ({ children }) => quoted(children[2]) },
    // Only in a string is `${a}` the variable `$a`.
    {
      at: paths(`${INTERPOLATED}/name ${INTERPOLATED}/subscript_expression/*[0]`),
      when: ({ type }) => type === "name",
      names: ({ text }) => [{ name: `$${text}` }],
    },
  ],
  members: "property_element|scoped_property_access_expression/@name",
  global: "global_declaration/*",
  nonlocal: ["anonymous_function_use_clause/*", "anonymous_function_use_clause/by_ref/*"],
} satisfies ScopeRules;
