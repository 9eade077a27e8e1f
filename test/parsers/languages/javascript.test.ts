import { describeLanguage } from "../language-suite.js";

describeLanguage("js", {
  fixtures: {
    "features.js": [
      "export default async load(url, { retries, delay }, rest)",
      "function load: again(left)",
      "* count(from)",
      "export double(n)",
      "export noop() blank",
      "async wrapped(x)",
      "inside() blank",
      "Stack() blank",
      "type Stack: push(item)",
      "parse(text)",
      "object table: pick(key)",
      'object table: "with-dash"() blank',
      "object table: * [Symbol.iterator]() blank",
      "object table: constructor() blank",
      "class Shape: static #count()",
      "class Shape: @bound async onClick(event)",
      "class Shape: constructor constructor(name)",
      "class Shape: @memo.weak @logged static get area() blank",
      "class Shape: set area(value)",
      "Badge({ label })",
    ],
  },
  masks: [
    ["function f(n) { return f(n - 1) + other.f(n) + f.length; }", 3, 4],
    ["const f = (n) => f.call(null, n) + new f() + other.f.call(n);", 3, 4],
    ["class A { f() { this.f(); super.f(); items.map(this.f); node.self.f(); let f; } }", 4, 6],
    ["class A { f = () => this?.f(`${f()} f`); }", 3, 3],
    ["tree.f = function () { tree.f(); other.f(); };", 2, 3],
    ["({ f: function* () { yield* this.f({ f }); } });", 2, 3],
    ["function f() { return <f f='1'><f /></f>; }", 4, 5],
  ],
  leaves: [
    ["x = a < b ? { c: 'd e\\n' } : [...g];", "x = a < b ? c 'd e\\n' : ... g"],
    ["tag`a b`, `c${d}e`, /[(f)]/g;", "tag `a b` c d e /[(f)]/g"],
    ["<a.b c={d > 1}>text</a.b>;", "a b c = d > 1 text a b"],
    ["out: switch (a) { case 1: default: }", "out switch a case 1 default"],
  ],
  broken: ["function f( {}", "const f = () => { return 1;", "let a = <b></b;"],
});
