import fc from "fast-check";
import { expect, test } from "vitest";
import { normalizeToken } from "../../src/index.js";
import { labelText } from "../../src/metrics/label-text.js";
import { escapeLabel } from "../../src/tree/escape.js";
import { normalizeLabel, normalizeVerbatim } from "../../src/tree/normalization.js";
import { seeded } from "../arbitraries.js";

test.each([
  // token, subtokens, astminer, raw
  ["parseHTTPUrl", "parse|http|url", "parse|http|url", "parseHTTPUrl"],
  ["MAX_VALUE", "max|value", "max|value", "MAX_VALUE"],
  ["utf8Decode", "utf|8|decode", "utf|decode", "utf8Decode"],
  ["42", "42", "<E>", "42"],
  ["0x1F", "0|x|1|f", "x|f", "0x1F"],
  ["größeÄndern", "größe|ändern", "grendern", "größeÄndern"],
  ["получитьИмя", "получить|имя", "<E>", "получитьИмя"],
  ["get名前", "get|名前", "get", "get名前"],
  ["नमस्ते", "नमस्ते", "<E>", "नमस्ते"],
  ["cafe\u0301Bar", "cafe\u0301|bar", "cafebar", "cafe\u0301Bar"],
  ["a.b$c", "a|b|c", "abc", "a.b$c"],
  ['"Hello, world"', "hello|world", "hello|world", "%22Hello%2C%20world%22"],
  ["||", "%7C%7C", "%7C%7C", "%7C%7C"],
  ["%=", "%25=", "%25=", "%25="],
  [",", "%2C", "<E>", "%2C"],
  ['" "', "%22%20%22", "<E>", "%22%20%22"],
  ["_", "_", "<E>", "_"],
  ["", "<E>", "<E>", "<E>"],
])("%s", (token, ...expected) => {
  expect(["subtokens", "astminer", "raw"].map((rule) => normalizeToken(token, rule))).toEqual(expected);
});

test.each([
  ["-1", "-|1"],
  ["1.5e+3f", "1|.|5|e|+|3|f"],
  ["1_000", "1|000"],
  ["1'000", "1|000"],
  ["0x1.8p-3", "0|x|1|.|8|p|-|3"],
  ['"1.5"', "1|5"],
  ["is_valid?", "is|valid|?"],
  [":save!", "save|!"],
  ['"Done!"', "done"],
  ["operator ( )", "operator|()"],
  ["operators, then", "operators|then"],
  [String.raw`"first\nsecond\tthird"`, "first|second|third"],
  [String.raw`"a\u00e9b\x41z\033c\u{1F600}d\N{EM DASH}e"`, "a|b|z|c|d|e"],
  [String.raw`"C:\\new"`, "c|new"],
  [String.raw`'App\Models'`, "app|models"],
  [String.raw`@"C:\new"`, "c|new"],
  [String.raw`r"C:\new"`, "r'|c|new"],
  ['b"x y"', "b'|x|y"],
  ['U"x"', "U'|x"],
  ['br#"x"#', "br'|x"],
  ["b'+'", "b'+'"],
  ['"x"u8', "x|'u8"],
  ['L"METHOD_NAME failed"', "L'|METHOD_NAME|failed"],
  [":@@fooBar", "@@|foo|bar"],
  ["$-w", "$-|w"],
  ["r#type", "r#|type"],
  [String.raw`/** \return it */`, "return|it"],
  [String.raw`/\bone\stwo/`, "one|two"],
  [String.raw`'\n'`, String.raw`'\n'`],
  [String.raw`"a\nMETHOD_NAME: b"`, "a|METHOD_NAME|b"],
  ['"MY_METHOD_NAME"', "my|method|name"],
  ["METHOD_NAME", "method|name"],
])("%s has the subtokens %s", (token, expected) => {
  expect(normalizeToken(token, "subtokens")).toBe(expected);
});

test.each([
  ["is_valid?", "is|valid|?"],
  ["name=", "name|="],
  ["[]=", "[]="],
  ["|", "%7C"],
  ["operator||", "operator|%7C%7C"],
  ["operator%=", "operator|%25="],
  ["operator delete []", "operator|delete|[]"],
  ["~HashMap", "~|hash|map"],
  [String.raw`Is \theta 1.5?`, "is|theta|1|5"],
])("the label %s is %s, and is the same once spelled back", (written, label) => {
  expect(normalizeLabel(written, "subtokens")).toBe(label);
  expect(normalizeLabel(labelText(label), "subtokens")).toBe(label);
});

test.each([
  ["/^a+$/", "/^|a|+$/"],
  [String.raw`/fooBar\D[A-Z]{2,}/gi`, String.raw`/|foo|bar|\D|[|A|-|Z|]{|2|%2C}/|gi`],
  [String.raw`/\bMETHOD_NAME|a b/`, String.raw`/|\b|METHOD_NAME|%7C|a|%20|b|/`],
  ["%r{a\n    b}x", "%25|r|{|a|%0A|b|}|x"],
])(
  "the regular expression %s has the subtokens %s, and other normalizations take it for a string",
  (written, stored) => {
    expect(normalizeVerbatim(written, "subtokens")).toBe(stored);
    for (const rule of ["astminer", "raw"] as const) {
      expect(normalizeVerbatim(written, rule)).toBe(normalizeToken(written, rule));
    }
  },
);

const anyText = fc.string({
  unit: fc.oneof(
    fc.string({ unit: "binary", minLength: 1, maxLength: 1 }),
    fc.constantFrom(...'aB1_ ,|%"!.\\\n\x1c\x85\u2028'),
  ),
});

test("no token can break a line that is read with split", () => {
  fc.assert(
    fc.property(anyText, fc.constantFrom("subtokens", "astminer", "raw"), (text, rule) => {
      const words = [normalizeToken(text, rule), normalizeVerbatim(text, rule)].join("|").split("|");
      for (const word of words) expect(word).toMatch(/^[^\s\p{Cc},"]+$/u);
    }),
    seeded,
  );
});

test("raw loses nothing", () => {
  fc.assert(
    fc.property(anyText.filter(Boolean), (text) => decodeURIComponent(normalizeToken(text, "raw")) === text),
    seeded,
  );
});

test("ASCII splits the same beside other scripts as alone", () => {
  const ascii = fc.string({ unit: fc.constantFrom(..."abAB12_$") });
  fc.assert(
    fc.property(ascii, (text) => {
      expect(normalizeToken(`${text} é`, "subtokens")).toBe(
        normalizeToken(`${text} e`, "subtokens").replace(/e$/, "é"),
      );
    }),
    seeded,
  );
});

test("a label is never a formula, and a number stays a number", () => {
  expect(["=cmd()", "@x", "-a+1", "-1", "a=b"].map(escapeLabel)).toEqual(["%3Dcmd()", "%40x", "%2Da+1", "-1", "a=b"]);
});
