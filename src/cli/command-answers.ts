// `predict` and `embed` with a model command.
import { UsageError } from "../core/errors.js";
import { embedCommand, predictCommand } from "../probe/ask-command.js";
import { plainVector, writeVectors } from "../evaluate/vector-files.js";
import { replaceFile } from "../runtime/replace-file.js";
import { warnOfSkipped } from "./model-flags.js";
import { printEach, printJson, say } from "./output.js";
import { columnsOf, withAnyModel, type CommandFlags } from "./probe-flags.js";

interface Flags extends CommandFlags {
  readonly output?: string;
  readonly top?: number;
  readonly per?: string;
  readonly asMined?: boolean;
}

export function answerByCommand(
  task: "predictions" | "vectors",
  sources: readonly string[],
  flags: Flags,
): Promise<void> {
  if (flags.asMined || flags.per === "file") throw new UsageError("--as-mined and --per file need a model's folder.");
  return withAnyModel(undefined, flags, async (model) => {
    const options = { ...flags, columns: columnsOf(flags), onSkipped: warnOfSkipped };
    const { output } = flags;
    const failures: unknown[] = [];
    // A file gets what was answered before a failure.
    async function* untilFailure<Item>(items: AsyncIterable<Item>): AsyncGenerator<Item> {
      let hasAny = false;
      try {
        for await (const item of items) {
          hasAny = true;
          yield item;
        }
      } catch (error) {
        if (!hasAny || output === undefined) throw error;
        failures.push(error);
      }
    }
    async function* plain(): AsyncGenerator<object> {
      if (task === "predictions") yield* untilFailure(predictCommand(model, sources, options));
      else for await (const embedded of embedCommand(model, sources, options)) yield plainVector(embedded);
    }
    async function* lines(): AsyncGenerator<string> {
      for await (const own of plain()) yield `${JSON.stringify(own)}\n`;
    }

    if (output !== undefined) {
      if (task === "vectors") await writeVectors(output, untilFailure(embedCommand(model, sources, options)));
      else await replaceFile(output, lines());
      say(`Wrote ${failures.length > 0 ? "what was answered to " : ""}${output}`);
      if (failures.length > 0) throw failures[0];
      if (flags.json) printJson({ model: model.description, output });
    } else if (flags.json) {
      const all: object[] = [];
      for await (const own of plain()) all.push(own);
      printJson({ model: model.description, [task]: all }, 0);
    } else {
      await printEach(plain(), (own) => printJson(own, 0));
    }
  });
}
