import { readdirSync, realpathSync, statSync, type Dirent } from "node:fs";
import { dirname, extname, join } from "node:path";
import { systemMessageOf } from "../core/errors.js";

export interface WalkedPath {
  /** Below the root, with `/` between folders. Empty for the root itself. */
  readonly path: string;
  /** Why it cannot be read, if that is known already. */
  readonly problem?: string;
}

/**
 * Yields the files below some roots. Links are followed only after all real folders, and no folder or
 * file is taken twice. So a loop ends, and a file that has two names keeps its real one.
 */
export class Walker {
  private readonly seenFolders = new Set<string>();
  private readonly seenLinkedFiles = new Set<string>();

  /** `enters` is asked about each folder, by its path below the root. */
  constructor(private readonly enters: (folder: string) => boolean) {}

  /** `starts` are paths below the root. Anything that an earlier walk has seen is skipped. */
  *walk(root: string, starts: readonly string[] = [""]): Generator<WalkedPath> {
    const links = [...starts];
    // The list grows while it is read.
    for (const path of links) {
      let real: string;
      let isFolder: boolean;
      try {
        real = realpathSync.native(join(root, path));
        isFolder = statSync(real).isDirectory();
      } catch {
        // A broken link with an extension is reported later, if it is a source. One without may have been a folder.
        yield extname(path) ? { path } : { path, problem: "it is a broken link" };
        continue;
      }
      const isListed = this.seenFolders.has(dirname(real)) && extname(real) === extname(path);
      if (isFolder) {
        yield* this.walkFolders(path, real, links);
      } else if (!isListed && !this.seenLinkedFiles.has(real)) {
        this.seenLinkedFiles.add(real);
        yield { path };
      }
    }
  }

  private *walkFolders(top: string, realTop: string, links: string[]): Generator<WalkedPath> {
    const folders = [{ folder: top, real: realTop }];
    for (const { folder, real } of folders) {
      if (this.seenFolders.has(real) || (folder && !this.enters(folder))) continue;
      this.seenFolders.add(real);
      let entries: Dirent[] = [];
      try {
        entries = readdirSync(real, { withFileTypes: true }).sort((one, other) => (one.name < other.name ? -1 : 1));
      } catch (error) {
        yield { path: folder, problem: `the folder cannot be listed: ${systemMessageOf(error)}` };
      }
      for (const entry of entries) {
        const path = folder ? [folder, entry.name].join("/") : entry.name;
        if (entry.isDirectory()) folders.push({ folder: path, real: join(real, entry.name) });
        else if (entry.isSymbolicLink()) links.push(path);
        else if (this.seenLinkedFiles.size === 0 || !this.seenLinkedFiles.has(join(real, entry.name))) yield { path };
      }
    }
  }
}
