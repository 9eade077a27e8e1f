import { describeLanguage } from "../language-suite.js";

describeLanguage("rb", {
  fixtures: {
    "features.rb": [
      "greet(name, greeting, others, loud, options, block)",
      "module Shapes: module_function unit()",
      "class Geometry::Circle: constructor initialize(radius, color)",
      "class Geometry::Circle: self build()",
      "class Geometry::Circle: ==(other)",
      "class Geometry::Circle: protected radius=(value) bodiless",
      "class Geometry::Circle: private round?()",
      "function round?: inner() bodiless",
      "type Circle: parse(text)",
      "class Geometry::Circle: private memoize area()",
      "singleton class self: default()",
    ],
  },
  masks: [
    ["def f(n) = f(n - 1) + self.f + other.f + (f n)", 4, 5],
    ["def f; f + 1; f.next; f = 2; f; end", 3, 5],
    ["def f(f = 1) = f + f()", 2, 4],
    ["def f; items.each { |f| f }; end", 1, 3],
    ["def Tree.f; Tree.f; Other.f; end", 2, 3],
  ],
  leaves: [
    ["a = b ? { c: 'd e' } : %w(f g)", "a = b ? c 'd e' : f g"],
    ['a { |b| b | /c d/ / :"e f" }', 'a b b | /c d/ / :"e f"'],
    ['puts "a#{b}", /c#{d}/, `e#{f}`', "puts a b c d e f"],
  ],
  broken: ["def f(a\n  1\nend end", "class A\n  def f\n    1\nend"],
});
