import { describeLanguage } from "../language-suite.js";

describeLanguage("rs", {
  fixtures: {
    "features.rs": [
      "@inline @tokio::main pub(crate) async unsafe Result<i32, Box<dyn Error>> add(i32 a, (i32, &str) (b, c))",
      "function add: helper() blank",
      "trait Shape: f64 area(&Self self) bodiless",
      "trait Shape: boxed(Box<Self> self, u8 _) blank",
      "impl Stack: pub const Self new()",
      "impl Stack: &'a mut T top(&'a mut Self self)",
      "impl Point: consume(Self self) blank",
      "i32 printf(*const u8 format, ...) bodiless",
      'module tests: @test extern "C" works()',
    ],
  },
  masks: [
    ["fn f(n: u8) -> u8 { let f = f(n) + f::<u8>(n); other::f(f) }", 3, 6],
    ["impl A { fn f(&self) { self.f(); self.f::<u8>(); Self::f(self); g(Self::f); self.f; b.f(); } }", 5, 7],
    ["fn f(&self) { assert!(f(1), self.f(), Self::f(), b.f(), B::f(), f); }", 4, 7],
  ],
  leaves: [['fn f<\'a>() { g::<u8>(|b| b | 1 < 2, !c, d!("e f\\n")); }', 'fn f a g u8 b b | 1 < 2 ! c d "e f\\n"']],
  broken: ["fn f( {}", "impl A { fn f() {}"],
});
