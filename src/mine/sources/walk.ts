import { readdirSync, realpathSync, statSync, type Dirent } from "node:fs";
import { join } from "node:path";
import { systemMessageOf } from "../../core/errors.js";

export interface Found {
  /** Absolute. */
  readonly file: string;
  /** The names below the root, the file's own last. */
  readonly names: readonly string[];
  /** Why it cannot be read, if that is known already. */
  readonly problem?: string;
}

/**
 * Lists everything but folders below some roots. Links are followed only after all real folders, and no folder or
 * file is taken twice. So a loop ends, and a file that has two names keeps its real one.
 */
export class Walker {
  private readonly seenFolders = new Set<string>();
  private readonly seenLinkedFiles = new Set<string>();

  walk(root: string): Found[] {
    const found: Found[] = [];
    const links: Found[] = [{ file: root, names: [] }];
    // The list grows while it is read.
    for (const link of links) {
      let real: string;
      let isFolder: boolean;
      try {
        real = realpathSync.native(link.file);
        isFolder = statSync(real).isDirectory();
      } catch {
        // Reading it will say what is wrong, if it is a source file.
        found.push(link);
        continue;
      }
      if (isFolder) {
        this.walkFolders({ ...link, real }, found, links);
      } else if (!this.seenFolders.has(join(real, "..")) && !this.seenLinkedFiles.has(real)) {
        this.seenLinkedFiles.add(real);
        found.push(link);
      }
    }
    return found;
  }

  private walkFolders(top: Found & { real: string }, found: Found[], links: Found[]): void {
    const folders = [top];
    for (const { file, names, real } of folders) {
      if (this.seenFolders.has(real)) continue;
      this.seenFolders.add(real);
      let entries: Dirent[] = [];
      try {
        entries = readdirSync(file, { withFileTypes: true }).sort((one, other) => (one.name < other.name ? -1 : 1));
      } catch (error) {
        found.push({ file, names, problem: `the folder cannot be listed: ${systemMessageOf(error)}` });
      }
      for (const entry of entries) {
        const child = { file: join(file, entry.name), names: [...names, entry.name] };
        if (entry.isDirectory()) folders.push({ ...child, real: join(real, entry.name) });
        else if (entry.isSymbolicLink()) links.push(child);
        else if (this.seenLinkedFiles.size === 0 || !this.seenLinkedFiles.has(join(real, entry.name)))
          found.push(child);
      }
    }
  }
}
