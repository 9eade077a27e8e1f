import { describeLanguage } from "../language-suite.js";

const inMethod = (statements) => `class A { void f() { ${statements} } }`;

describeLanguage("cs", {
  fixtures: {
    "Features.cs": [
      "interface IShape: double Area() bodiless",
      "class Shape: static constructor Shape() blank",
      "class Shape: protected constructor Shape(int sides, params string[] names)",
      "class Shape: constructor Shape() blank",
      "class Shape: public abstract double Area() bodiless",
      "class Shape: double Scale(double by)",
      "class Shape: @Obsolete @System.Diagnostics.Pure @NotNull public static async Task<Dictionary<string, List<int>>> Find(ref int a, out U b, int[,] grid, int? c)",
      "function Find: int Local(int x)",
      "class Shape: public override string ToString()",
      "class Shape: public static Shape<T> +(Shape<T> left, Shape<T> right)",
      "class Shape: public static implicit int operator(Shape<T> shape)",
      "class Shape: @DllImport private static extern void Trace(byte* data) bodiless",
      "struct Point: internal int Sum()",
      "class Extensions: public static bool IsEmpty(this string text)",
    ],
  },
  masks: [
    [inMethod("f(); this.f(); base.f(); f<int>(); this.f<int>();"), 6, 6],
    [inMethod("other.f(); other?.f(); g(this).f(); g(f); int f = 0;"), 2, 6],
  ],
  leaves: [
    [inMethod('List<T> x = a < b ? g(at: "p, q") : @"r s";'), 'class A void f List T x = a < b ? g at "p, q" : @"r s"'],
    [inMethod('g($"a{b}c", $"d e");'), 'class A void f g a b c $"d e"'],
  ],
  broken: ["class A { void f() { }", inMethod("g(1;"), inMethod("x = a + ;"), "class A { } /* open"],
});
