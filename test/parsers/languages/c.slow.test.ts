import { describeLanguage } from "../language-suite.js";

describeLanguage("c", {
  fixtures: {
    "features.c": [
      "extern int printf_like(const char* format, ...) bodiless",
      "void unnamed(int, char**, int(*)(long)) bodiless",
      "_Noreturn void stop() bodiless",
      "static inline const char*const* names(unsigned long count, char*const[] argv, int[2][3] grid)",
      "int(*)(double) pick(int which, void(*)(int code) done)",
      "struct shape* make(struct shape from, int n)",
      "long old_style(long a, char* b, c)",
      "int parenthesized(int c)",
      "@noinline @section static void marked() blank",
      "@noreturn void leave(int status) bodiless",
      "int variant()",
      "int variant() blank",
      "int walk(struct shape* all)",
      "function walk: extern int helper(int) bodiless",
    ],
  },
  masks: [
    ["int f(int n) { return n * f(f(n - 1)); }", 3, 3],
    ["int f(struct s *self) { return self->f(1) + (*self).f(2); }", 1, 3],
    ['int *f(void) { g(f, "f", ff); }', 2, 2],
  ],
  leaves: [
    [
      'int f(int *a) { /* c */ return a[0] < b->c ? "p, \\"q" : \'x\'; }',
      'int f int * a return a 0 < b -> c ? "p, \\"q" : \'x\'',
    ],
    ["void f() {\n#if A\n  l: switch (a) { case 1: ; }\n#endif\n}", "void f #if A l switch a case 1 #endif"],
  ],
  broken: ["int f() { return 1;", "int f() { g(1; }", "int f() { x = a * ; }", "int f() { } /* open", "int f() { @ }"],
});
