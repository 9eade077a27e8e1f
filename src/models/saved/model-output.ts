import { existsSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { findNamed } from "../../core/names.js";
import type { FolderKind } from "../../runtime/output/output.js";
import { readHead, readJson } from "../../runtime/output/whole-file.js";
import { modelKinds } from "../registry.js";
import { MODEL_FILES, type ModelCard } from "./model-files.js";

/** A model is often shared without these files, and a user's own may then take the name. So each is known by its start. */
const OPTIONAL_FILES: Readonly<Record<string, RegExp | undefined>> = {
  [MODEL_FILES.checkpoint]: /^.{8}\{"__metadata__":\{"notes":/s,
  [MODEL_FILES.log]: /^\{"epoch":\d+,"trainLoss":/,
  [MODEL_FILES.curves]: /^<svg [^>]*class="marks"/,
};

/** A model as an output. `resultFiles(folder, MODEL)` lists a saved model's own files. */
export const MODEL: FolderKind = {
  noun: "a model",
  marker: MODEL_FILES.card,
  advice: "Pass --resume to go on training it or --force to replace it, or choose another folder.",
  recognizes: (marker) => nameInCard(marker) !== undefined,
  filesOf(marker) {
    const files = findNamed(nameInCard(marker) ?? "", modelKinds)?.files ?? [];
    const card = readJson<Partial<ModelCard> | null>(marker);
    const hasFingerprints = card?.checksums?.fingerprints !== undefined;
    // A card may be someone else's, and list anything.
    const listed = [card?.files ?? []].flat().filter((name) => /^\w[\w.-]*$/.test(name));
    return [...files, ...listed.map(String)]
      .filter((name) => hasFingerprints || name !== MODEL_FILES.fingerprints)
      .filter((name) => !isForeign(join(dirname(marker), name), OPTIONAL_FILES[name]));
  },
};

function nameInCard(file: string): string | undefined {
  const card = readJson<Partial<ModelCard> | null>(file);
  return card?.versions?.treemill && typeof card.config?.name === "string" ? card.config.name : undefined;
}

function isForeign(file: string, start: RegExp | undefined): boolean {
  if (!start || !existsSync(file)) return false;
  if (!statSync(file).isFile()) return true;
  const head = readHead(file).toString("latin1");
  return head !== "" && !start.test(head);
}
