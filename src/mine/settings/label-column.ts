// A table's column `label` is the label, unless the config names another.
import type { Checker } from "../../config/checker.js";
import { TreemillError } from "../../core/errors.js";
import type { Input } from "../../inputs/input.js";
import { nameInputs, type NamedInput } from "../../inputs/named-inputs.js";
import { hasLabelColumn } from "../../inputs/table-input.js";
import type { Settings } from "./types.js";

/** Reports inputs of which only some have the column, since either default would be wrong for the others. */
export async function inputsHaveLabels(
  inputs: readonly Input[],
  reading: Pick<Settings, "columns" | "encoding">,
  checker: Checker,
): Promise<boolean> {
  let labelled: NamedInput | undefined;
  let other: NamedInput | undefined;
  try {
    for (const input of nameInputs(inputs, [], [])) {
      if (input.kind === "table" && (await hasLabelColumn(input, reading))) labelled ??= input;
      else other ??= input;
    }
  } catch (error) {
    // Mining says what is wrong with an input, once the config itself is right.
    if (error instanceof TreemillError) return false;
    throw error;
  }
  if (labelled && other) {
    checker.report(
      [],
      `${labelled.name} has a column "label", and ${other.name} has none. Mine them apart, or name a label for both, as in --label "function name".`,
    );
  }
  return labelled !== undefined;
}
