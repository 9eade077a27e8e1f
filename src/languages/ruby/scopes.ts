import { paths, type ImpliedName, type ScopeRules } from "../../analysis/rules.js";
import type { TreeNode } from "../../tree/tree.js";

const DEFINITIONS = "method|singleton_method|class|module|singleton_class";
const ASSIGNED = { kind: "local", reuses: "visible" } as const;

/** `{ name: }` stands for `{ name: name }`, in a hash and in a pattern. */
const lacksValue = ({ parent }: TreeNode): boolean => parent?.child("value") === undefined;

/** Escapes and sets are matched so that a group is not seen in them. The flag `x` allows comments. */
const GROUP = /\\[^]|\[(?:\\[^]|[^\]\\[])*\]|\(\?[<']([\p{Ll}_][\p{L}\p{N}_]*)[>']/gu;
const GROUP_OR_COMMENT = new RegExp(`${GROUP.source}|#.*`, "gu");

function namedGroups({ text, children }: TreeNode): ImpliedName[] {
  if (children.some(({ type }) => type === "interpolation")) return [];
  const matches = text.matchAll(/x[a-z]{0,7}$/.test(text) ? GROUP_OR_COMMENT : GROUP);
  return [...matches].flatMap(([, name]) => (name ? { name } : []));
}

/** Without arguments, `super` passes on the method's parameters as they are now. */
function passesParameters({ field, parent }: TreeNode): boolean {
  const around = parent?.type === "parenthesized_statements" ? parent.parent : parent;
  const isOnlyTested = around?.type === "unary" && around.child("operator")?.text === "defined?";
  return field === "method" ? !parent?.child("arguments") : !isOnlyTested;
}

export default {
  names: "identifier|hash_key_symbol",
  scopes: { block: ["call/@block", "lambda"], function: DEFINITIONS },
  isolated: DEFINITIONS,
  patterns: paths(`left_assignment_list|destructured_left_assignment|rest_assignment|destructured_parameter/identifier
    left_assignment_list|destructured_left_assignment/destructured_left_assignment|rest_assignment
    destructured_parameter/destructured_parameter|splat_parameter
    optional_parameter|keyword_parameter|splat_parameter|hash_splat_parameter|block_parameter/@name
    array_pattern|find_pattern|hash_pattern|as_pattern|parenthesized_pattern/!@class keyword_pattern/@value`),
  declarations: [
    { kind: "parameter", at: "method_parameters|block_parameters|lambda_parameters/*" },
    { ...ASSIGNED, at: paths("assignment|operator_assignment/@left exception_variable/identifier for/@pattern") },
    { ...ASSIGNED, at: "in_clause|match_pattern|test_pattern/@pattern" },
    { ...ASSIGNED, at: "keyword_pattern/@key", when: lacksValue },
  ],
  implied: [
    {
      at: paths("binary/=~/../regex@left binary/=~/../parenthesized_statements@left/regex"),
      names: namedGroups,
      declares: ASSIGNED,
    },
    {
      at: "keyword_pattern/string@key",
      when: lacksValue,
      names: ({ text }) => [{ name: text.slice(1, -1) }],
      declares: ASSIGNED,
    },
    {
      at: "super",
      when: passesParameters,
      ofFunction: paths(`@parameters/identifier
        @parameters/optional_parameter|keyword_parameter|splat_parameter|hash_splat_parameter/@name`),
    },
  ],
  implicitParameters: [["call/@block", "lambda"], /^(?:_[1-9]|it)$/],
  members: paths("call/@method method|singleton_method/@name setter|alias|undef/*"),
  isMember: (name) => name.type === "hash_key_symbol" && !lacksValue(name),
  outside: ["singleton_method/@object", "singleton_class/@value", "class/@superclass"],
} satisfies ScopeRules;
