import type { SourceLanguage } from "../parsers/source-language.js";
import type { SiteFinder } from "./code.js";
import type { KindOptions } from "./site.js";

export interface Transformation {
  readonly name: string;
  readonly description: string;
  /** Whether the language's definition has the rules for it. */
  supports(language: SourceLanguage & { readonly renaming?: object; readonly rewrites?: object }): boolean;
  /** The options that it heeds, beside `sites` and `seed`. */
  readonly options: readonly (keyof KindOptions | "names")[];
  /** Only for code in a language that it supports. */
  readonly sites: SiteFinder;
}
