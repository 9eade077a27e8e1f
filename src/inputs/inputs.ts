import { UsageError } from "../core/errors.js";
import { holdouts, type Holdout } from "../dataset/sample.js";
import { openArchive } from "./archive-input.js";
import { findFiles } from "./folder-input.js";
import type { Input } from "./input.js";
import { nameInputs, isStreamed, type NamedInput } from "./named-inputs.js";
import { PathPatterns } from "./path-patterns.js";
import {
  byPath,
  type ReadContext,
  type InputOptions,
  type Leftovers,
  type Source,
  type SourceNoun,
  type SourceStream,
} from "./source.js";
import { openRows } from "./table-input.js";

/** All that a run reads. Folders and archives are listed at once; content and rows are read as they are needed. */
export class Inputs {
  /** Files and entries, without their content. */
  readonly listed: readonly Source[];
  /** How many inputs are tables, whose rows are not in `listed`. */
  readonly tables: number;
  readonly bytes: number;
  /** The holdouts that may have sources, in the order in which they are written. */
  readonly holdouts: readonly Holdout[];

  private constructor(
    readonly named: readonly NamedInput[],
    private readonly files: readonly Source[],
    private readonly streams: readonly SourceStream[],
    readonly leftovers: Leftovers,
  ) {
    this.listed = [...files, ...streams.flatMap(({ listed }) => listed ?? [])];
    this.tables = streams.filter(({ listed }) => listed === null).length;
    this.bytes = [...files, ...streams].reduce((sum, { bytes }) => sum + bytes, 0);
    const present = new Set([...files.map(({ holdout }) => holdout), ...streams.flatMap((stream) => stream.holdouts)]);
    this.holdouts = holdouts.filter((holdout) => present.has(holdout));
  }

  /** Throws a UsageError for a table that lacks a column, and a TreemillError for one that cannot be read. */
  static async open(inputs: readonly Input[], options: InputOptions): Promise<Inputs> {
    const leftovers: Leftovers = { skipped: [], otherFiles: 0, excluded: 0, warnings: [] };
    const patterns = new PathPatterns(options.include, options.exclude);
    const context: ReadContext = { ...options, patterns, leftovers };
    const named = nameInputs(inputs, options.languages, options.poolsHoldouts ? [] : leftovers.warnings);
    const noTable = named.find(({ kind }) => kind !== "table");
    if (options.needsLabels && noTable) {
      throw new UsageError(
        `The label is a table's column, but ${noTable.name} is not a table. Name the tables themselves, such as data/*.parquet, and unpack any that are in an archive. Or choose another label.`,
      );
    }

    const files = findFiles(named, context).sort(byPath);
    const streams: SourceStream[] = [];
    for (const input of named.filter(isStreamed)) {
      const stream = await (input.kind === "archive" ? openArchive : openRows)(input, context);
      if (stream) streams.push(stream);
    }
    leftovers.skipped.sort(byPath);
    leftovers.warnings.push(...patterns.warnings());
    return new Inputs(named, files, streams, leftovers);
  }

  get noun(): SourceNoun {
    return this.tables === 0 ? "file" : this.listed.length === 0 ? "row" : "source";
  }

  get isEmpty(): boolean {
    return this.listed.length + this.tables + this.leftovers.skipped.length === 0;
  }

  /** Files by their path, then each archive and table in its own order. */
  async *sources(wanted: readonly Holdout[] = this.holdouts): AsyncGenerator<Source> {
    for (const holdout of wanted) {
      yield* this.files.filter((file) => file.holdout === holdout);
      for (const stream of this.streams) if (stream.holdouts.includes(holdout)) yield* stream.read(holdout);
    }
  }
}
