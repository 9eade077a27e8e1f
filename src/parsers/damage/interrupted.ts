// Where indentation alone makes blocks, one line at the margin ends a function, and leaves the rest of it stranded.
import type { Extent, FaultyFile } from "./faulty-file.js";

/** Whether the lines that ended a function are followed by indented ones that belong to no block. */
export function isInterrupted(file: FaultyFile, { to, first, last }: Extent, body: number): boolean {
  const opensBlock = file.rules?.opensBlock;
  if (!opensBlock) return false;
  const { layout } = file;
  const { code, starts, indentations } = layout;
  const [own, ofBody] = [indentations[first], indentations[layout.lineAt(file.tree.start[body])]];
  if (ofBody <= own || !file.problemIn(to, Infinity)) return false;
  let [depth, isContinued, isStranded] = [0, false, false];
  /** The line among those that opens a block of its own, and the indentation of that block. */
  let opener: number | undefined;
  let ofBlock: number | undefined;
  for (let line = last + 1; line < starts.length; line++) {
    const text = code.slice(starts[line], starts.at(line + 1)).trimEnd();
    const indentation = indentations[line];
    const opens = indentation <= own && opensBlock.test(text);
    if (opens && depth > 0) break;
    if (depth === 0 && !isContinued && !/^[)\]}]/.test(text)) {
      if (indentation <= own && (isStranded || opener !== undefined)) break;
      if (opens) opener = line;
      else if (opener === undefined) isStranded ||= indentation > own;
      // A single column may be a slip in that block.
      else isStranded ||= indentation < (ofBlock ??= indentation) - 1 && indentation === ofBody;
    }
    for (const [bracket] of text.matchAll(/[()[\]{}]/g)) depth += "([{".includes(bracket) ? 1 : -1;
    // They are the items of a list that has lost its opening bracket.
    if (depth < 0) return false;
    isContinued = text.endsWith("\\");
  }
  return isStranded;
}
