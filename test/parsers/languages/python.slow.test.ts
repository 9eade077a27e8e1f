import { describeLanguage } from "../language-suite.js";

describeLanguage("py", {
  fixtures: {
    "shelf.py": [
      "class Shelf: constructor None __init__(self, float width, Book books, strict, str labels)",
      "class Shelf: @property größe(self)",
      'class Shelf: @functools.lru_cache @checks.each async Dict[str, List[Book]] find(self, "str, bytes" title, bool fuzzy)',
      "class Shelf: @staticmethod abstract() blank",
      "class Shelf: documented(self) blank",
      "class Shelf: idle(self) blank",
      "class Shelf: formatted(self)",
      "class Shelf: raw(self)",
      "class Label: text(cls, parts, styles)",
      "outer(items, key)",
      "function outer: inner(step)",
      "tabbed(match, case, type, print)",
    ],
  },
  masks: [
    ["def f(n):\n  return f(n - 1) + other.f(n) + g(f)\n", 2, 4],
    ["class A:\n  def f(self, f):\n    self.f(); cls.f(); super().f(); super(A, self).f(f=1); self.f.g()\n", 5, 8],
    ["@f.setter\ndef f():\n  self.a.f(); g().f(); self[0].f(); f()()\n  return f'{f(1)} f'\n", 3, 7],
  ],
  leaves: [
    ["@a.b\ndef f(x: int = 1, *, y) -> T: return x[1:] @ y\n", "a b def f x int = 1 * y T return x 1 : @ y"],
    ["from ..a import b\nc = {1: lambda: ...}, \\\n  2\n", "from . . a import b c = 1 lambda ... 2"],
    ["'a\\nb' f'c' f'd\\te{g!r:>4}'\n", "'a\\nb' f'c' d\\te g !r :>4"],
  ],
  broken: ["def f(:\n  pass\n", "def f()\n  pass\n", "x = (1,\n", "x = 'open\n", "a $ b\n"],
});
