import type { z } from "zod";

export type Zod = typeof z;
export type OptionShape = Record<string, z.ZodType>;
export type OptionsOf<Shape extends OptionShape> = { readonly [Key in keyof Shape]: z.output<Shape[Key]> };
export type OptionValues = Readonly<Record<string, unknown>>;

/** What every parser, label, filter and storage says about itself. Validation and the reference derive from it. */
export interface Step<Shape extends OptionShape = OptionShape> {
  readonly name: string;
  /** Other names that it answers to, such as astminer's. */
  readonly otherNames?: readonly string[];
  readonly description: string;
  /**
   * A zod schema for each option. zod is passed in so that a plugin needs no imports, and so that the workers, which
   * get checked values, never load it. The values must be plain data.
   */
  readonly options?: (z: Zod) => Shape;
  /** Other spellings of options, each with the option that it means. */
  readonly aliases?: Readonly<Record<string, string>>;
  /** Checks the options against each other, and returns the problem if there is one. */
  check?(options: OptionsOf<Shape>): string | undefined;
}

/** A step as a resolved config holds it: its name beside its options. */
export type StepConfig = { readonly name: string } & OptionValues;

export function wholeNumber(zod: Zod, least = 0): z.ZodInt {
  return zod.int(`expected a whole number, ${least} or more`).min(least);
}

/** An upper bound, where null means that there is none. */
export function upperBound(
  zod: Zod,
  least: number,
  fallback: number | null = null,
): z.ZodDefault<z.ZodNullable<z.ZodInt>> {
  return zod
    .int(`expected a whole number, ${least} or more, or null for no limit`)
    .min(least)
    .nullable()
    .default(fallback);
}
