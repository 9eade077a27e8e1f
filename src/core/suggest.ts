import { distance } from "fastest-levenshtein";
import { UsageError } from "./errors.js";
import { findNamed, looseName, type NamedItem } from "./names.js";

// "compressed" means compressBeforeSaving.
const STEM = 8;

/** Other tools' names for devices, whose spelling says nothing of the backend that they mean. */
const MEANINGS: readonly [written: RegExp, choice: string][] = [
  [/^(cuda|nvidia)/, "tensorflow-gpu"],
  [/^(mps|metal|vulkan|rocm)$/, "webgpu"],
  [/^cpu$/, "native"],
];

/** The end of a message about a misspelled name: the nearest choice, then all of them. */
export function suggest(written: string, choices: readonly string[]): string {
  if (choices.length === 0) return "It takes none.";
  const wanted = looseName(written);
  const cost = (choice: string): number => {
    const candidate = looseName(choice);
    const edits = distance(wanted, candidate) / Math.max(wanted.length, candidate.length);
    // "threads" means numOfThreads, however many edits away it is.
    const isPart = wanted.length > 2 && (candidate.includes(wanted) || wanted.includes(candidate));
    const startsAlike = wanted.length >= STEM && candidate.startsWith(wanted.slice(0, STEM));
    return isPart || startsAlike ? edits / 2 : edits;
  };
  const meant = MEANINGS.find(([pattern, choice]) => pattern.test(wanted) && choices.includes(choice))?.[1];
  const nearest = meant ?? choices.reduce((best, choice) => (cost(choice) < cost(best) ? choice : best));
  return `Did you mean "${nearest}"? ${choices.length > 1 ? `The choices are: ${choices.join(", ")}.` : "It is the only choice."}`;
}

/** As `findNamed`, but an unknown name is the user's mistake. `kind` is what messages call an item. */
export function requireNamed<Item extends NamedItem>(kind: string, name: string, items: readonly Item[]): Item {
  const found = findNamed(name, items);
  if (found) return found;
  const names = items.flatMap((item) => [item.name, ...(item.otherNames ?? [])]);
  throw new UsageError(`There is no ${kind} "${name}". ${suggest(name, names)}`);
}
