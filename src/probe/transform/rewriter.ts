import { SkipError, UsageError } from "../../core/errors.js";
import { Random } from "../../core/random.js";
import type { Language } from "../../languages/language.js";
import { applyTransformation, siteChoices, type Applied, type ApplyOptions } from "../../transform/apply.js";
import type { CodeReader } from "../../languages/code-reader.js";
import type { Code } from "../../transform/code.js";
import { type Transformation, findTransformation } from "../../transform/transformations.js";
import type { NameOptions } from "../namers.js";
import { languagesOf } from "../../languages/registry.js";

export interface RewriteOptions extends Omit<ApplyOptions, "namer">, NameOptions {
  readonly kinds: readonly string[];
  readonly names?: string;
  readonly seed?: number;
}

export function kindsOf({ kinds, sites = "first" }: RewriteOptions): Transformation[] {
  if (kinds.length === 0) throw new UsageError("Name at least one kind of transformation.");
  if (!siteChoices.includes(sites)) throw new UsageError(`sites must be one of: ${siteChoices.join(", ")}.`);
  return kinds.map(findTransformation);
}

export function checkLanguage(kinds: readonly Transformation[], language: Language): void {
  const unfit = kinds.find((kind) => !kind.supports(language));
  if (unfit)
    throw new UsageError(`${unfit.name} takes only ${languagesOf(unfit).join(", ")}, and not ${language.name}.`);
}

/** What comes out is parsed again, and dropped if it does not parse. */
export async function rewrite(
  kind: Transformation,
  id: string,
  sides: readonly Code[],
  reader: CodeReader,
  options: ApplyOptions & Pick<RewriteOptions, "seed">,
): Promise<Omit<Applied, "texts"> & { readonly sides: readonly Code[] }> {
  const { texts, changed, declined } = await applyTransformation(
    kind,
    sides,
    new Random(options.seed ?? 0, `${kind.name} ${id}`),
    options,
  ).catch((error: unknown): Applied => {
    if (!(error instanceof SkipError)) throw error;
    return { texts: [], changed: [], declined: [{ line: 1, reason: "its control flow is too large to work out" }] };
  });
  if (changed.length === 0) return { sides, changed, declined };
  const results: (Code | undefined)[] = [];
  for (const text of texts) results.push((await reader.tryRead(text, sides[0].language))?.asFile(sides[0].file));
  if (results.every((result) => result !== undefined)) return { sides: results, changed, declined };
  const reason = "the result would not parse";
  return { sides, changed: [], declined: [...declined, ...changed.map(({ line }) => ({ line, reason }))] };
}
