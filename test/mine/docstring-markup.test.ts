import { describe, expect, test } from "vitest";
import { descriptionIn } from "../../src/parsers/docs/description.js";
import { commentLines, dedent, literalLines } from "../../src/parsers/docs/doc-text.js";
import { findLanguage } from "../../src/languages/registry.js";

// The text of a doc, and its whole description.
const cases = {
  java: [
    [
      "Finds {@code a < b} in a {@link java.util.List}.\n@param a one\n\nmore of it",
      "Finds a < b in a java.util.List.",
    ],
    ["Like {@link #put(int, int) storing} or {@link Map#get(Object)}.", "Like storing or Map.get(Object)."],
    ["Gives {@code new int[] {1}} or {@code <b>&lt;</b>}.", "Gives new int[] {1} or <b>&lt;</b>."],
    ["{@return the {@linkplain Size {@code size}}}", "Returns the size."],
    ['A <B>bold</b> <a\nhref="x">link</a>.<P>Then<br>more.', "A bold link. Then more."],
    ["Sorts a List<T> or Set<P> if a < b, or a <c and d> e.", "Sorts a List<T> or Set<P> if a < b, or a <c and d> e."],
    ["Escapes &lt;i&gt;x&lt;/i&gt;, &#64;, &#x41;, &amp;lt; and &odd;", "Escapes <i>x</i>, @, A, &lt; and &odd;"],
    ["Runs.\n<pre>{@code\n@Override\nvoid f() {}\n}</pre>\nThen stops.", "Runs. Then stops."],
    ["Mails a@b.org. @return nothing", "Mails a@b.org."],
    ["{@inheritDoc}", null],
    ["@return the size", null],
  ],
  js: [
    ["Adds **two** `*a*`, see [the guide](http://x.org/a_(b)).\n@param {number} a", "Adds two *a*, see the guide."],
    ["Reads a[i](x) * 2 * y as {@link Foo|a foo} in a <div>.", "Reads a[i](x) * 2 * y as a foo in a <div>."],
    ["@private\n@description Hides it.\n@example\nhide();", "Hides it."],
    ["Maps.\n```js\n@sealed class A {}\n```\nLazily.\n\n## Example\nMore.", "Maps. Lazily."],
    ["@internal\nDraws. ![](plot.png)", "Draws."],
    ["Takes one of:\n- a name\n- a number", "Takes one of: a name a number"],
  ],
  c: [
    [
      "\\brief Frees \\p list with @c free.\n\\param list the\n  list\n\nSafe on NULL.",
      "Frees list with free. Safe on NULL.",
    ],
    ["Opens.\n@code\nopen();\n@endcode\nNever blocks.", "Opens. Never blocks."],
    ["f() - Turns \\r\\n into \\n in *p and *q.\n@p: a place", "Turns \\r\\n into \\n in *p and *q."],
    ["Stack::f()\n\nPops.\nReturns: the top", "Pops."],
    ["==== Public part ====", null],
  ],
  cs: [
    [
      '<summary>\nFills <paramref name="all"/>, a <see cref="T:List{T}"/>.\n</summary>\n<param name="all">It.</param>',
      "Fills all, a List<T>.",
    ],
    [
      '<summary>Is <c>x</c> <see langword="null" />?</summary><remarks>Fast.</remarks><returns>Yes.</returns>',
      "Is x null? Fast.",
    ],
    ['<param name="a"/><summary>Waits.</summary>\n<code>\nWait();\n</code>', "Waits."],
    ['<inheritdoc cref="Base.F"/>', null],
  ],
  py: [
    ["Calls :func:`~os.path.join` on ``*args``.\n\n:param args: the\n    parts\n:rtype: str", "Calls join on *args."],
    ["See :ref:`the guide <guide>` and `this <http://x.org>`_.", "See the guide and this."],
    ["Adds.\n\nArgs:\n    a: One.\n\n    b: Two.\n\nIt is *exact*.", "Adds. It is exact."],
    ["Adds.\n\nParameters\n----------\na : int\n\nb : int", "Adds."],
    ["Adds.\n>>> add(1, 2)\n3\n\nAs in::\n\n    add(1)\n\n.. note:: Slow.", "Adds. As in:"],
    ["f(a, b) -> int\n\nPasses *args, **kwargs to __init__ and _a_b.", "Passes *args, **kwargs to __init__ and _a_b."],
    [">>> f()\n1", null],
  ],
  go: [
    ["F wraps [io.Reader] as []byte or a[i]:\n\n\tF(r)\n\nDeprecated: Use G.", "F wraps io.Reader as []byte or a[i]:"],
  ],
  rb: [
    [
      "call-seq:\n  f(x) -> y\n\nReturns +nil+ for _x_ or a + b + c.\n\n  f(1) #=> 2",
      "Returns nil for x or a + b + c.",
    ],
    [
      "Saves a {Record} to {disk}[http://x.org].\n--\nSecret.\n++\n@param [String] path\n  the path",
      "Saves a Record to disk.",
    ],
    ["== Args\n\nA path.\n\n== Description\n\nParses it.\n\n== Usage\n\nOften.", "Parses it."],
    [":nodoc:", null],
    ["(see Base#f)", null],
  ],
  rs: [
    ["Makes a [`Vec<T>`] from [parts][p].\n\n[p]: crate::Parts\n\n# Panics\n\nAlways.", "Makes a Vec<T> from parts."],
    ["# Safety\n\nNone.", null],
  ],
};

describe.each(Object.entries(cases))("%s", (language, rows) => {
  test.each(rows)("%j", (text, whole) => {
    expect(descriptionIn(text, "f", findLanguage(language)?.docs)?.whole ?? null).toBe(whole);
  });
});

// A bar marks the end of the first sentence.
test.each([
  "Scales by 1.5, e.g. for Foo.bar, i.e. Always.| Then stops.",
  "Joins lists, sets etc. into one.| then stops.",
  "Takes lists, sets etc.| Then stops.",
  "Yields a ? B : C if empty? holds... or not!| Then stops.",
  'Says "done."| Then stops.',
  "Fills the vector x.| Then stops.",
  "Has no full stop|\n\nThen stops.",
  "Has no full stop|<p>Then stops.",
  "返回大小。|然后停止。",
])("the first sentence of %j", (text) => {
  expect(descriptionIn(text.replace("|", ""), "f", findLanguage("java")?.docs).firstSentence).toBe(text.split("|")[0]);
});

test("code ends no sentence", () => {
  expect(descriptionIn("Prints {@code a. B} twice. Stops.", "f", findLanguage("java")?.docs).firstSentence).toBe(
    "Prints a. B twice.",
  );
});

test.each([
  ['"""One.\n\n    Two.\n\t Three.\n    """', "One.\n\nTwo.\n     Three."],
  [String.raw`'It\'s \x41\u00e9\101 \d \\n'`, String.raw`It's AéA \d \n`],
  [String.raw`R"a\n\"b"`, String.raw`a\n\"b`],
  ['("one " # it\'s\n u"two\\\n three")', "one two three"],
  ['r#"a "b" \\"#', 'a "b" \\'],
  ['""', ""],
])("the literal %j", (source, text) => {
  expect(dedent(literalLines(source))).toBe(text);
});

// In quadratic time, any one of these would take minutes.
test.each(Object.keys(cases))("long runs of unfinished markup are survived in %s", (language) => {
  const pieces = [
    " ",
    "\n",
    "a",
    ".",
    "*",
    "*a ",
    "_a ",
    "+a ",
    "`",
    "[",
    "[a](",
    "{",
    "{@link ",
    "{@code ",
    "<",
    "<a ",
    "<pre>",
  ];
  for (const piece of [...pieces, "<param ", "&", ":a", "e.g. ", "-", "a.", ") -> "]) {
    const text = dedent(commentLines(`/** f(Start ${piece.repeat(150_000 / piece.length)}x */`));
    expect(descriptionIn(text, "g", findLanguage(language)?.docs).firstSentence.slice(0, 7)).toBe("f(Start");
  }
});
