import { describeLanguage } from "../language-suite.js";

describeLanguage("go", {
  fixtures: {
    "features.go": [
      "interface Sizer: (float64, error) Size(string unit) bodiless",
      "[]U Map([]T items, func(T) U convert)",
      "(int, *Report) Sum(int a, int b, ...float64 rest)",
      "type Stack: Push(T item)",
      "type Point: string String()",
      "type Point: ignore(int, ...string) blank",
      "(uint64, uint64, error) assembly(uint64 x) bodiless",
    ],
  },
  masks: [
    ["func f(n int) int { f := f(n - 1); return other.f(f) }", 2, 5],
    ["func (s *T) f() { s.f(); go run(s.f); t.f(); s.next.f(); self.f() }", 3, 6],
    ["func f[T any](x T) { f[T](x); f[T, int](x, x); f[T](); f[int](x, 1) }", 5, 5],
  ],
  leaves: [
    ["var a = map[string]int{\"b c\": 'd'}", "var a = map string int \"b c\" 'd'"],
    ["func f() { a := <-b[1:]; g(a < 1, c...) }", "func f a := <- b 1 : g a < 1 c"],
  ],
  broken: ["func f( {}", "func f() { return 1"],
});
