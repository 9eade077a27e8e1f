import type { z } from "zod";
import type { Zod } from "../core/step.js";
import { suggest } from "../core/suggest.js";
import { isPath } from "./selector.js";
import type { SourceLanguage } from "./source-language.js";
import { mapFunctionParts, type SyntaxTable } from "./syntax-table.js";

/** What a config says of a language and trees that treemill does not know. */
export interface OwnLanguage {
  readonly extensions: readonly string[] | null;
  readonly language: string | null;
  readonly table: SyntaxTable | null;
}

/** An option that only a user's own grammar or program needs, and so is null by default. */
export function ownOption<Schema extends z.ZodType>(schema: Schema, help: string): z.ZodDefault<z.ZodNullable<Schema>> {
  return schema.nullable().default(null).describe(help);
}

export function ownLanguageOptions(zod: Zod): { [Key in keyof OwnLanguage]: z.ZodType<OwnLanguage[Key]> } {
  const word = /^[\p{L}\p{N}_+#-]+$/u;
  const expected = "expected an extension such as .lua";
  const extension = zod.string().refine((text) => word.test(text.replace(/^\*?\./, "")), expected);
  const name = zod.string().regex(word, "expected one word");
  return {
    extensions: ownOption(zod.array(extension).min(1, expected), "The files to parse, for a language of your own."),
    language: ownOption(name, "That language's folder in the dataset. By default its first extension."),
    table: ownOption(tableSchema(zod), "What the node types mean. Labels of functions need it."),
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
  const isConstructor = zod.union([zod.boolean(), selector], expected).optional();
  return mapping({
    functions: byType(mapping({ ...mapFunctionParts(() => optional), name: selector, isConstructor })).default({}),
    parameters: byType(mapping({ name: selector, type: optional })).optional(),
    enclosing: byType(mapping({ kind: zod.string(), name: optional })).optional(),
    calls: byType(mapping({ name: selector, receiver: optional })).optional(),
    ownReceivers: types,
    comments: types,
    strings: types,
    interpolations: types,
    verbatim: byType(zod.literal(true)).optional(),
    unparsed: types,
    punctuation: types,
    punctuationUnder: byType(zod.array(zod.string())).optional(),
    meaningful: byType(
      zod.union([zod.literal(true), zod.array(zod.string())], "expected true, or a list of node types"),
    ).optional(),
  });
}
