// The two forms of `evaluate` that work on text: with a model command, and with transformations.
import { grouped, plural } from "../core/counting.js";
import type { TransformedEvaluation } from "../probe/transform/evaluate-transformed.js";
import type { Model } from "../models/model.js";
import { LineLog } from "../runtime/line-log.js";
import { checkWritable } from "../runtime/replace-file.js";
import { figure, print, printJson } from "./output.js";
import { withNames, withoutCommas, withProbeOptions, type CommandFlags, type RewriteFlags } from "./probe-flags.js";
import { table } from "./table.js";

export interface TextFlags extends CommandFlags, RewriteFlags {
  readonly metric?: readonly string[];
  readonly transform?: readonly string[];
  readonly output?: string;
}

export async function evaluateText(model: Model, data: string, flags: TextFlags): Promise<void> {
  if (flags.output !== undefined) await checkWritable(flags.output);
  const log = flags.output === undefined ? undefined : new LineLog(flags.output);
  const own = { metrics: withoutCommas(flags.metric), onSample: (sample: object) => log?.add(sample) };
  const kinds = withoutCommas(flags.transform);
  await withNames(flags, async (names) => {
    const { evaluateCommand } = await import("../probe/ask-command.js");
    const { evaluateTransformed } = await import("../probe/transform/evaluate-transformed.js");
    const result: Pick<TransformedEvaluation, "samples" | "metrics"> & Partial<TransformedEvaluation> =
      await withProbeOptions(flags, (options) =>
        kinds
          ? evaluateTransformed(model, data, { ...flags, ...options, ...names, ...own, kinds })
          : evaluateCommand(model, data, { ...options, ...own }),
      );
    if (flags.json) return printJson({ model: model.description, ...result });
    const metrics = Object.keys(result.metrics);
    print(`${plural(result.samples, "sample")} of ${data}, by ${model.description}\n`);
    print(
      table([
        ["", ...metrics],
        ["all", ...metrics.map((name) => figure(result.metrics[name]))],
      ]),
    );
    const rows = result.transforms?.map(({ kind, samples, before, after, changedPredictions }) => [
      kind,
      grouped(samples),
      ...metrics.flatMap((name) => [figure(before?.[name]), figure(after?.[name])]),
      grouped(changedPredictions),
    ]);
    if (rows)
      print(
        `\n${table([["", "applies to", ...metrics.flatMap((name) => [`${name} before`, "after"]), "other answers"], ...rows])}`,
      );
  }).finally(() => log?.close());
}
