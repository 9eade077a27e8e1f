import type { z } from "zod";
import type { Zod } from "../core/step.js";
import { suggest } from "../core/suggest.js";
import type { SourceLanguage } from "./source-language.js";
import { isPath } from "./selector.js";
import type { SyntaxTable } from "./syntax-table.js";

/** What a config says of a language and trees that treemill does not know. */
export interface OwnLanguage {
  readonly extensions: readonly string[] | null;
  readonly language: string | null;
  readonly table: SyntaxTable | null;
}

export function ownLanguageOptions(zod: Zod): { [Key in keyof OwnLanguage]: z.ZodType<OwnLanguage[Key]> } {
  const word = /^[\p{L}\p{N}_+#-]+$/u;
  return {
    extensions: zod
      .array(zod.string().refine((text) => word.test(text.replace(/^\*?\./, "")), "expected an extension such as .lua"))
      .min(1, "expected an extension such as .lua")
      .nullable()
      .default(null)
      .describe("The files to parse, for a language of your own."),
    language: zod
      .string()
      .regex(word, "expected one word")
      .nullable()
      .default(null)
      .describe("That language's folder in the dataset. By default its first extension."),
    table: tableSchema(zod).nullable().default(null).describe("What the node types mean. Labels of functions need it."),
  };
}

export function ownLanguage({ extensions, language }: Partial<OwnLanguage>): SourceLanguage | undefined {
  const endings = extensions?.map((extension) => extension.replace(/^\*?\./, "").toLowerCase());
  return endings && { name: language ?? endings[0], extensions: endings.map((ending) => `.${ending}`) };
}

export const NO_TABLE: SyntaxTable = { functions: {} };

function tableSchema(zod: Zod): z.ZodType<SyntaxTable> {
  const mapping = <Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> =>
    zod.strictObject(shape, {
      error: (issue) =>
        issue.code === "unrecognized_keys" ? `unknown key. ${suggest(issue.keys[0], Object.keys(shape))}` : undefined,
    });
  const expected = 'expected a path such as "@name" or "header/identifier[0]", or a list of them';
  const path = zod.string().refine(isPath, expected);
  const selector = zod.union([path, zod.array(path)], expected);
  const optional = selector.optional();
  const types = zod.array(zod.string()).optional();
  const byType = <Rule extends z.ZodType>(rule: Rule): z.ZodRecord<z.ZodString, Rule> => zod.record(zod.string(), rule);
  return mapping({
    functions: byType(
      mapping({
        name: selector,
        parameters: optional,
        returnType: optional,
        modifiers: optional,
        annotations: optional,
        body: optional,
        isConstructor: zod.union([zod.boolean(), selector], expected).optional(),
        whole: optional,
        doc: optional,
        filler: optional,
        owner: optional,
        self: optional,
      }),
    ).default({}),
    parameters: byType(mapping({ name: selector, type: optional })).optional(),
    enclosing: byType(mapping({ kind: zod.string(), name: optional })).optional(),
    calls: byType(mapping({ name: selector, receiver: optional })).optional(),
    ownReceivers: types,
    comments: types,
    strings: types,
    interpolations: types,
    punctuation: types,
    punctuationUnder: byType(zod.array(zod.string())).optional(),
  });
}
