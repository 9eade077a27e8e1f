import fc from "fast-check";
import { TreeBuilder } from "../src/tree/builder.js";
import { NO_TOKEN, NodeNames, SOURCE_TOKEN } from "../src/tree/tree.js";

export const seeded = { seed: 20261225, numRuns: 300 };

/** Trees of any shape. Each node climbs some levels from the one before it, then becomes a child. */
export const trees = fc
  .array(
    fc.record({
      climb: fc.constantFrom(0, 0, 0, 1, 1, 1, 2, 3, 9),
      type: fc.nat(3),
      token: fc.constantFrom("none", "none", "none", "source", "source", "side"),
    }),
    { minLength: 1, maxLength: 60, size: "max" },
  )
  .map((nodes) => {
    const text = nodes.map((_, at) => String.fromCharCode(0x41 + at)).join("");
    const builder = new TreeBuilder(text, new NodeNames(["a", "b", "c", "d"]), 4);
    const open = [];
    nodes.forEach(({ climb, type, token }, at) => {
      open.length = Math.max(Math.min(at, 1), open.length - climb);
      const value = token === "side" ? builder.sideToken(`side${at}`) : token === "source" ? SOURCE_TOKEN : NO_TOKEN;
      open.push(builder.add(open.at(-1) ?? -1, type, 0, at, at + 1, value));
    });
    return builder.finish();
  });

const names = fc.constantFrom("x", "getName", "HTTPServer2", "größe", "名前", "$", "a_b", "METHOD_NAME", "graph", "𝒳y");

const literals = fc.oneof(
  fc.constantFrom("0", "3.5e-2", "0xFFL", "','", "'\\\\'", "'\"'", "null", '"""\n  a "b",\n  c\\n"""'),
  fc
    .array(
      fc.constantFrom(
        " ",
        ",",
        "|",
        "%",
        '\\"',
        "\\\\",
        "a",
        "É",
        "😀",
        "\u2028",
        "\u0085",
        "<E>",
        "&amp;",
        "{}",
        "\t",
      ),
    )
    .map((parts) => `"${parts.join("")}"`),
);

const { method } = fc.letrec((tie) => ({
  expression: fc.oneof(
    { maxDepth: 3 },
    names,
    literals,
    fc
      .tuple(tie("expression"), fc.constantFrom("+", "|", "||", "%", "<", "=="), tie("expression"))
      .map((parts) => `(${parts.join(" ")})`),
    fc
      .tuple(names, fc.array(tie("expression"), { maxLength: 3 }))
      .map(([name, values]) => `${name}(${values.join(", ")})`),
  ),
  statement: fc.oneof(
    { maxDepth: 2 },
    tie("expression").map((value) => `return ${value};`),
    fc.tuple(names, tie("expression")).map(([name, value]) => `int[] ${name} = ${value}; // ${name}, "%\n`),
    fc.tuple(tie("expression"), tie("body")).map(([test, body]) => `if (${test}) ${body}`),
    tie("method").map((inner) => `new Object() { ${inner} };`),
  ),
  body: fc.array(tie("statement"), { minLength: 1, maxLength: 3 }).map((statements) => `{ ${statements.join("\n")} }`),
  method: fc
    .tuple(names, names, tie("body"))
    .map(([name, parameter, body]) => `public int ${name}(int ${parameter}) ${body}`),
}));

/** Valid Java, full of the characters that formats trip on. */
export const javaClasses = fc
  .array(method, { minLength: 1, maxLength: 3 })
  .map((methods) => `class A {\n${methods.join("\n")}\n}\n`);

export function javaCorpus(count, seed, folders = ["p"]) {
  const sources = fc.sample(javaClasses, { seed, numRuns: count });
  return Object.fromEntries(sources.map((source, at) => [`${folders[at % folders.length]}/F${at}.java`, source]));
}
