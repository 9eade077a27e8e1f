import { SkipError } from "../core/errors.js";
import type { Skipped } from "../dataset/metadata.js";
import type { Model } from "../models/model.js";
import { CodeReader } from "../languages/code-reader.js";
import type { Code } from "../transform/code.js";
import { readCases, type Case, type CaseOptions, type Cases } from "./cases.js";
import { Oracle } from "./oracle.js";

export interface ProbeOptions extends CaseOptions {
  readonly onProgress?: (progress: { readonly done: number; readonly total: number }) => void;
}

const SAMPLES_TO_TELL_BY = 20;

/** What one experiment on a model has open. Close it when done; the model stays open. */
export class Probe implements Cases {
  readonly cases: readonly Case[];
  readonly isNamed: boolean;
  readonly oracle: Oracle;
  private referencesAreCode?: Promise<boolean>;

  private constructor(
    model: Model,
    readonly reader: CodeReader,
    cases: Cases,
    readonly skipped: Skipped[],
    private readonly skip: (skipped: Skipped) => void,
  ) {
    ({ cases: this.cases, isNamed: this.isNamed } = cases);
    this.oracle = new Oracle(model, reader, cases);
  }

  static async open(model: Model, paths: readonly string[], options: CaseOptions): Promise<Probe> {
    const [reader, skipped] = [new CodeReader(), [] as Skipped[]];
    const onSkipped = (own: Skipped): void => {
      skipped.push(own);
      options.onSkipped?.(own);
    };
    try {
      return new Probe(
        model,
        reader,
        await readCases(model, paths, reader, { ...options, onSkipped }),
        skipped,
        onSkipped,
      );
    } catch (error) {
      await reader.close();
      throw error;
    }
  }

  leaveOut({ id }: Case, reason: string, message: string): void {
    this.skip({ path: id, id, reason, message });
  }

  /** Lists it if it does not parse. */
  async codeOf(own: Case, text = own.text): Promise<Code | undefined> {
    try {
      return await this.reader.read(text, own.language);
    } catch (error) {
      if (!(error instanceof SkipError)) throw error;
      this.leaveOut(own, error.reason, text === own.text ? error.message : `in its reference, ${error.message}`);
      return undefined;
    }
  }

  /** Its code, and its reference too where most references are code of the same kind, as a fix is. */
  async sidesOf(own: Case): Promise<Code[] | undefined> {
    const code = await this.codeOf(own);
    if (!code || !(await (this.referencesAreCode ??= this.areReferencesCode()))) return code && [code];
    const reference = await this.codeOf(own, own.reference);
    return reference && [code, reference];
  }

  close(): Promise<void> {
    return this.reader.close();
  }

  private async areReferencesCode(): Promise<boolean> {
    const some = this.cases.slice(0, SAMPLES_TO_TELL_BY);
    let pairs = 0;
    for (const { reference = "", language } of some)
      if (/[(=;]/.test(reference) && (await this.reader.tryRead(reference, language))) pairs++;
    return 2 * pairs > some.length;
  }
}

export async function probing<Result>(
  ...[model, paths, options, use]: [...Parameters<typeof Probe.open>, use: (probe: Probe) => Promise<Result>]
): Promise<Result> {
  const probe = await Probe.open(model, paths, options);
  try {
    return await use(probe);
  } finally {
    await probe.close();
  }
}

const SAMPLES_AT_ONCE = 32;

export function* inBatches<Item>(items: readonly Item[]): Generator<Item[]> {
  for (let from = 0; from < items.length; from += SAMPLES_AT_ONCE) yield items.slice(from, from + SAMPLES_AT_ONCE);
}
