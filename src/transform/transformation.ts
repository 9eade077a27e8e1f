import type { SourceLanguage } from "../parsers/source-language.js";
import type { SiteFinder } from "./code.js";

export interface Transformation {
  readonly name: string;
  readonly description: string;
  /** Whether the language's definition has the rules for it. */
  supports(language: SourceLanguage & { readonly renaming?: object; readonly rewrites?: object }): boolean;
  /** Only for code in a language that it supports. */
  readonly sites: SiteFinder;
}
