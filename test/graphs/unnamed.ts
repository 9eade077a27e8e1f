// Variables that occur with no leaf of their own, or with no plain assignment. Each case has its language, its lines, and
// the edges `reaches` from line to line. The function's head is line 1.
const rust = (...lines) => ["fn f(o: O) {", "let x = 1;", "let w = 2;", ...lines, "}"];
const go = (...lines) => ["func f() (x int, _ error) {", ...lines, "}"];
const ruby = (...lines) => ["def f(s)", ...lines, "end"];
const php = (...lines) => ["<?php function f() {", ...lines, "}"];

export const unnamed = [
  ["rs", rust('println!("{x}");', 'print!("{x:?} {x }");', 'panic!(r#"\\u{w}"#);'), "2>4 2>5 3>6"],
  ["rs", rust('print!("{:w$}", 1);', 'print!("{:.x$}", 1.0);', 'print!("{x:}>+#0w$x?}");'), "3>4 2>5 2>6 3>6"],
  ["rs", rust("let a = 3;", 'print!("{{x}} {:x} {:w<3} \\u{a}", 1, 2);', 'print!("{{{w}}}");'), "3>6"],
  ["rs", rust('print!("{x}", x = w);', 'print!("{:w$}", 1, w = 3);'), "3>4"],
  ["rs", rust('g("{x}");', 'print!("{}", "{x}");', 'vec!["{x}"];', 'print!(concat!("{x}"), "{x}");'), ""],
  ["rs", rust('assert_eq!(g::<A, B>(), "{x}", "{w}");', 'write!(o, "{x}");'), "3>4 1>5 2>5"],
  ["rs", rust('log::info!(target: "{w}", "{x}");', 'vec![std::format!("{w}")];'), "2>4 3>5"],
  ["rs", rust('let y = format!("{x}");', "let x = 3;", 'print!("{x} {y}");'), "2>4 4>6 5>6"],
  ["rs", ["fn f(&self) {", 'print!("{self:?}");', "}"], "1>2"],
  ["rs", rust("S { x };", "vec![S { w, x: 1 }];", "json!({ x: 1 });"), "2>4 3>5 2>6"],
  ["rs", rust("assert!(g(|x: u8, (w, _)| x > w));", "vec![|x| 1, x];", "assert!(1 | w | 2);"), "4>4 2>5 3>6"],
  ["rs", rust("matches!(x, Some(x) | S { a: w } if w);", "g(w);"), "2>4 4>4 3>5"],
  [
    "rs",
    ["fn f(str: u8) {", "let default = 1;", "vec![str, default];", "vec![str::len, A::default()];", "}"],
    "1>3 2>3",
  ],
  ["go", go("if g() {", "x = 1", "}", "return"), "1>5 3>5"],
  ["go", go("x = 1", "return 2, nil"), ""],
  ["go", go("x = 1", "g(func() (y int) {", "y = 2", "return", "})", "panic(1)"), "4>5"],
  [
    "go",
    go("defer func() {", "g(x)", "}()", "if x := g(); x > 0 {", "return x, nil", "}", "panic(1)"),
    "1>3 5>5 5>6 6>3",
  ],
  ["go", ["func f(x int) {", "return", "}"], ""],
  ["rb", ruby("/(?<x>.)(?'y'.)/ =~ s", "g(x)", "g(y)"), "1>2 2>3 2>4"],
  ["rb", ruby("x = 1", "(%r{(?<x>.)}) =~ s", "g(x)"), "1>3 3>4"],
  ["rb", ruby("s =~ /(?<x>.)/", "/(?<x>.)/ !~ 1", "/(?<x>.)#{1}/ =~ 1", "/\\(?<x>[(?<x>]/ =~ 1", "g(x, s)"), "1>2 1>6"],
  ["rb", ruby("/(?<y>.) # (?<x>.)", "/x =~ 1", "g(x)", "g(y)"), "2>5"],
  ["rb", ruby("super", "super()", "s = 1", "super.g", "super {}", "super(1)", "defined?(super)"), "1>2 4>5 4>6"],
  [
    "rb",
    ["def f(a = 1, *b, c:, **d, &e)", "a = 1", "b = 1", "c = 1", "d = 1", "e = 1", "super", "end"],
    "2>7 3>7 4>7 5>7",
  ],
  ["rb", ruby("g do |s|", "super", "end"), "1>3"],
  ["rb", ruby("g(s:)", "h = {s:}", "g(s: 1)"), "1>2 1>3"],
  ["rb", ruby("g do", "h(_1, _2)", "end", "g do", "h(it)", "g do", "h(it)", "end", "end", "h(it)"), "2>3 5>6 7>8"],
  ["rb", ruby("it = 1", "g do", "h(it)", "end", "-> do", "h(_1)", "end"), "2>4 6>7"],
  ["rb", ruby("case 1", 'in {"x":}', "g(x)", "end"), "3>4"],
  ["php", php("$a['k'] = 1;", "$a[] = 2;", "g($a);"), "2>3 2>4"],
  ["php", php("$a = [];", "$a['k'][] = 1;", "g($a);"), "2>3 2>4"],
  ["php", php("if (g())", "$a[] = 1;", "else", "$a['k']['l'] .= 2;", "g($a);"), "3>6 5>6"],
  ["php", php("if (g())", "$a = [];", "$a[] = 1;", "g($a);"), "3>4 3>5 4>5"],
  ["php", php("while (g())", "$a[] = 1;", "g($a);"), "3>3 3>4"],
  ["php", php("$a = [];", "unset($a);", "$a[] = 1;", "g($a);"), "2>3 4>5"],
  ["php", php("unset($a[0]);", "$b->c[] = 1;", "$c[0]->d = 1;", "g($a, $b, $c);"), ""],
  [
    "php",
    php("$x = 1;", "$y = 2;", "compact('x');", `\\COMPACT(['z', ["y"]]);`, "g('x');", "$o->compact('x');"),
    "2>4 3>5",
  ],
  ["php", php("$x = 1;", 'g("${x}");', 'g("${x[0]}");', "g(${'x'});", "g('${x}', ${x});"), "2>3 2>4 2>5"],
  ["php", php("$x = 1;", "${'x'} = 2;", "g($x);"), "3>4"],
  ["php", php("$m = 1;", "Preg_match('a', 'b', $m);", "g($m);", "exec('a', result_code: $m);", "g($m);"), "3>4 5>6"],
  ["php", php("$m = 1;", "preg_match('a', $m);", "$o->exec(1, $m);", "sscanf(1, 2, $k, $m);", "g($m);"), "2>3 2>4 5>6"],
  ["py", ["def f(x):", "  w = 1", '  g(f"{x!r:>{w}}")', '  g(f"{x=} {{w}}", "{w}")'], "1>3 2>3 1>4"],
  ["js", ["function f(x) {", "const { y } = { x };", "using z = `${y}`;", "g(z);", "}"], "1>2 2>3 3>4"],
  ["ts", ["function f(x) {", "const { y } = { x };", "using z = `${y}`;", "g(z);", "}"], "1>2 2>3 3>4"],
  [
    "cs",
    ["class A { void f(int x) {", "g(out var y);", "g(new { x, z = 1 });", 'g($"{y}", nameof(x));', "} }"],
    "1>3 2>4",
  ],
  ["java", ["record f(int x, int... y) { f {", "g(x);", "x = 1;", "g(x, y);", "} }"], "1>2 3>4 1>4"],
  ["c", ["int f(x) int x; {", "g(x);", "}"], "1>2"],
  ["c", ["int f(int x) {", 'asm("" : "=r"(x) : "r"(x));', 'asm("" : "+r"(x));', "g(x);", "}"], "1>2 2>3 3>4"],
];

/** The node that stands for the variable, at each end of each edge of a kind. */
export const standIns = [
  ["rs", 'fn f(x: u8) { print!("{x} {x}") }', "reaches", "identifier string_literal"],
  ["rs", 'fn f(x: u8) { let y = format!("{x}"); }', "computedFrom", "identifier string_literal"],
  ["rs", 'fn f(x: u8) { g(x); print!("{x} {x}") }', "lastUse", "string_literal identifier"],
  ["go", "func f() (x, y int) { return }", "lastUse", ""],
  ["go", "func f() (x int) { return }", "reaches", "identifier return"],
  ["rb", "def f(s)\n/(?<x>.)(?<y>.)/ =~ s\nend", "computedFrom", "regex identifier"],
  ["rb", "def f(s)\nsuper\nend", "reaches", "identifier super"],
  ["php", "function f($x) { compact('x'); }", "reaches", "name string"],
  ["php", "function f($x) { $a[] = $x; $a[] = $x; }", "computedFrom", "name name"],
  ["php", "function f($x) { preg_match('a', $x, $m); }", "computedFrom", "name name"],
  ["cpp", "void f(M m) { Lock lock(m); }", "computedFrom", "identifier type_identifier"],
];
