import { describeLanguage } from "../language-suite.js";

describeLanguage("php", {
  fixtures: {
    "features.php": [
      "?array collect(array $into, int|string $key, string... $rest)",
      "function collect: helper() blank",
      "interface Sized: public int size() bodiless",
      "trait Named: abstract protected static string label(\\App\\Locale $locale) bodiless",
      "enum Suit: public color()",
      "class Circle: public constructor __construct(float $radius, $shared) blank",
      "class Circle: @Route @Cached @\\App\\Pure final public float area()",
      "anonymous class: __invoke() blank",
    ],
  },
  masks: [
    ["<?php function f($f) { return f($f) + $f() + Other\\f(); }", 2, 6],
    ["<?php class A { function f() { $this->f(); $this?->f(); self::f(); static::f(); parent::f(); } }", 6, 6],
    ["<?php class A { function f() { $this->f; $parent->f(); $this->parent->f(); B::f(); } }", 1, 5],
  ],
  leaves: [
    ['<?php $a = $b < 1 ? \'c d\' . "e\\n f" : @g(h: "i $j");', "a = b < 1 ? 'c d' . \"e\\n f\" : @ g h i  j"],
    ["<?php echo <<<A\nb c\nA . <<<D\ne$f\nD;", "echo <<<A\nb c\nA . e f"],
  ],
  broken: ["<?php function f( {}", "<?php class A { function f() { return 1; }"],
});
