import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { TreemillError } from "../../core/errors.js";
import type { Output } from "./output.js";

/** As `output.write`. If it fails after part of the file `name` was staged, the error says where that part lies. */
export function writeOrKeep<Result>(output: Output, name: string, action: () => Promise<Result>): Promise<Result> {
  const file = join(output.unfinished, name);
  return output.write(() =>
    action().catch((error: unknown) => {
      if (!existsSync(file) || statSync(file).size === 0) output.clearUnfinished();
      else if (error instanceof TreemillError) error.message += `\nThe results so far are in ${file}.`;
      throw error;
    }),
  );
}
