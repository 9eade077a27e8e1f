import { dirname } from "node:path";
import { messageOf, UsageError } from "../core/errors.js";
import type { FolderKind } from "../runtime/output/output.js";
import { expandSeries, MANIFEST_FILE, readManifest } from "./manifest.js";

/** A dataset as an output. Its manifest lists its files. */
export const DATASET: FolderKind = {
  noun: "a dataset",
  marker: MANIFEST_FILE,
  // Shards and Slurm's files may lie in the folder that they are merged into.
  tolerates: /^(?:shard-\d+-of-\d+|treemill-slurm)$/,
  keepsUnfinished: true,
  recognizes(marker) {
    try {
      return Boolean(readManifest(dirname(marker)));
    } catch (error) {
      throw new UsageError(`${messageOf(error)} --force leaves it alone: move it, or choose another output folder.`);
    }
  },
  filesOf: (marker) => Object.keys(readManifest(dirname(marker)).checksums).flatMap(expandSeries),
};
