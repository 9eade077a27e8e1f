// Valid C++ that the grammar rejects, with or without macros.
import type { PairedTokens } from "../shared/c-family/respelling/paired-tokens.js";
import { respellMacros } from "../shared/c-family/respelling/respell.js";

type Rule = (tokens: PairedTokens, at: number) => void;

const BEFORE_OPERAND = /^(?:return|[(,=?!])$/;

/** The position after a name such as `A<T>::b`. */
function afterName(tokens: PairedTokens, from: number): number {
  let at = from;
  while (
    tokens.text(at) === "::" ||
    (tokens.wordKind(at) && (at === from || /^(?:::|template)$/.test(tokens.text(at - 1))))
  ) {
    at = tokens.opens(at + 1, "<") ? tokens.after(at + 1) : at + 1;
  }
  return at;
}

/** By the token that they start at. */
const RULES = new Map<string, Rule>(
  Object.entries<Rule>({
    // `a.operator[](i)` and `return operator*()`
    operator(tokens, at) {
      const before = tokens.text(at - 1);
      const startsOperand = BEFORE_OPERAND.test(/^[*&]$/.test(before) ? tokens.text(at - 2) : before);
      const startsStatement =
        /^[;{}]$/.test(before) && tokens.at(at + 1).kind === "sign" && tokens.text(at + 1) !== "::";
      if (before !== "." && before !== "->" && !startsOperand && !startsStatement) return;
      let end = tokens.text(at + 1) === "(" ? at + 3 : at + 2;
      if (/^[\]*]$/.test(tokens.text(end))) end++;
      tokens.hide(at, end, { standIn: "a" }, "operator_name");
    },
    // `return typename T::size_type(1)`
    typename(tokens, at) {
      const isCalled =
        BEFORE_OPERAND.test(tokens.text(at - 1)) && /^[({]$/.test(tokens.text(afterName(tokens, at + 1)));
      if (isCalled) tokens.replace(at, "typename", { startsNext: true });
    },
    // `decltype(a, b)`
    decltype(tokens, at) {
      if (!tokens.opens(at + 1, "(") || tokens.listed(at + 1).length === 1) return;
      tokens.insert(tokens.at(at + 1).end, "(");
      tokens.insert(tokens.at(tokens.partner[at + 1]).start, ")");
    },

    // `const T& a(b.c());`
    "&"(tokens, at) {
      const isDeclared =
        tokens.text(at - 2) === "const" && tokens.wordKind(at + 1) === "name" && tokens.opens(at + 2, "(");
      if (isDeclared && /^(?:\.|->)$/.test(tokens.text(at + 4))) tokens.replace(at, "&");
    },
    // `(a->*b)()`
    "->*"(tokens, at) {
      if (tokens.text(at - 1) !== "operator") tokens.replace(at, "->*", { standIn: "*" });
    },
    // `new T*[n]`
    new(tokens, at) {
      const type = afterName(tokens, tokens.wordKind(at + 1) === "qualifier" ? at + 2 : at + 1);
      if (tokens.wordKind(at + 1) === "qualifier") tokens.replace(at + 1, tokens.text(at + 1));
      for (let star = type; type > at + 1 && tokens.text(star) === "*"; star++) tokens.replace(star, "*");
    },
    // `delete[] *a`
    delete(tokens, at) {
      if (tokens.text(at + 1) !== "[" || !/^[*(]$/.test(tokens.text(at + 3)) || tokens.text(at - 1) === "operator")
        return;
      tokens.replace(at + 1, "[");
      tokens.replace(at + 2, "]");
    },
    // `int A::*member`
    "::"(tokens, at) {
      const owner = (tokens.text(at - 1) === ">" ? tokens.partner[at - 1] : at) - 1;
      if (tokens.text(at + 1) !== "*" || tokens.wordKind(owner) !== "name") return;
      let from = owner;
      while (tokens.text(from - 1) === "::" && tokens.wordKind(from - 2) === "name") from -= 2;
      // The grammar knows `(A::*member)`, except as a field.
      if (tokens.text(from - 1) !== "(" || tokens.text(tokens.outer[from - 1]) === "{")
        tokens.hide(from, at + 1, {}, "qualified_identifier");
    },
    // `typeid(void)` and `unsigned(a)`
    void(tokens, at) {
      if (tokens.text(at - 2) === "typeid") tokens.replace(at, "primitive_type", { standIn: "a" });
    },
    unsigned(tokens, at) {
      const isCast = tokens.text(at + 1) === "(" && !tokens.wordKind(at - 1);
      if (isCast) tokens.replace(at, "primitive_type", { standIn: "int" });
    },
    // `extern template class A<int>;` and `template <class T = const U*, V* = nullptr>`
    template(tokens, at) {
      if (tokens.text(at - 1) === "extern") tokens.replace(at - 1, "extern");
      if (tokens.wordKind(at + 1) === "tag") tokens.replace(at, "template", { startsNext: true });
      if (!tokens.opens(at + 1, "<")) return;
      for (const { from, to } of tokens.listed(at + 1)) {
        let sign = from;
        while (sign < to && tokens.text(sign) !== "=") sign = tokens.after(sign);
        if (sign >= to) continue;
        if (tokens.text(sign - 1) === "*") tokens.insert(tokens.at(sign).start, "a");
        if (tokens.text(sign + 1) === "const") tokens.replace(sign + 1, "const");
        if (sign + 2 < to && /^[*&]+$/.test(tokens.text(to - 1))) tokens.replace(to - 1, tokens.text(to - 1));
      }
    },
    // `void f(T a = {}, U* = nullptr)`
    "="(tokens, at) {
      if (tokens.text(tokens.outer[at]) !== "(" || tokens.text(tokens.outer[at] - 1) === "for") return;
      if (tokens.text(at - 1) === "*") tokens.insert(tokens.at(at).start, "a");
      if (tokens.text(at + 1) === "{") tokens.insert(tokens.at(at + 1).start, "T");
    },
  }),
);

export const respell = respellMacros("cpp", (tokens) => {
  for (const [at, { text }] of tokens.lexemes.entries()) RULES.get(text)?.(tokens, at);
});
