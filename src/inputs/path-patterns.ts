import type picomatch from "picomatch";
import { requirePackage } from "../core/package.js";

/** Loaded on use, since most runs have no pattern. */
function loadGlobs(): typeof picomatch {
  return requirePackage("picomatch") as typeof picomatch;
}

/** A pattern's leading folders, which have no wildcard, and the rest. */
export function splitPattern(pattern: string): { base: string; glob: string; matches: (path: string) => boolean } {
  const { base, glob } = loadGlobs().scan(pattern);
  return { base, glob, matches: glob ? loadGlobs()(glob) : () => false };
}

// `__MACOSX` and `._` are what macOS adds to an archive, under the names of the real files.
const USUALLY_LEFT_OUT = /(?:^|\/)(\.git|node_modules|__MACOSX)(?=\/|$)|(?:^|\/)(\._)/g;

interface Pattern {
  readonly key: string;
  readonly written: string;
  readonly matches: (path: string) => boolean;
  isUsed: boolean;
}

/** As in .gitignore: a pattern with no slash in it matches at any depth, and a folder stands for all below it. */
function compile(key: string, written: string): Pattern {
  const glob = written.replaceAll("\\", "/").replace(/\/+$/, "");
  const anchored = glob.includes("/") ? glob.replace(/^\.?\/+/, "") : `**/${glob}`;
  const matches = loadGlobs()([anchored, `${anchored}/**`], { dot: true, nonegate: true, noextglob: true });
  return { key, written, matches, isUsed: false };
}

/** A config's `include` and `exclude`. Paths are those below an input, with `/` between folders. */
export class PathPatterns {
  private readonly include: readonly Pattern[];
  private readonly exclude: readonly Pattern[];

  constructor(include: readonly string[], exclude: readonly string[]) {
    this.include = include.map((written) => compile("include", written));
    this.exclude = exclude.map((written) => compile("exclude", written));
  }

  /** A file in an archive has two paths: with the archive's top folder, and without. */
  entersFolder(path: string, ...otherPaths: string[]): boolean {
    for (const [, folder, prefix] of path.matchAll(USUALLY_LEFT_OUT)) {
      if (!this.asksFor(folder ?? prefix)) return false;
    }
    return !anyMatches(this.exclude, [path, ...otherPaths]);
  }

  /** Whether `include` names something that is left out by default. */
  asksFor(name: string): boolean {
    return this.include.some(({ written }) => written.includes(name));
  }

  takesFile(path: string, ...otherPaths: string[]): boolean {
    const isIncluded = this.include.length === 0 || anyMatches(this.include, [path, ...otherPaths]);
    return this.entersFolder(path, ...otherPaths) && isIncluded;
  }

  /** A pattern that has matched nothing is usually a mistake. */
  warnings(): string[] {
    return [...this.include, ...this.exclude]
      .filter(({ isUsed, written }) => !isUsed && written.search(USUALLY_LEFT_OUT) < 0)
      .map(
        ({ key, written }) =>
          `The pattern "${written}" of ${key} matches nothing. It is read from the input's own folder.`,
      );
  }
}

function anyMatches(patterns: readonly Pattern[], paths: readonly string[]): boolean {
  const matching = patterns.filter(({ matches }) => paths.some((path) => matches(path)));
  for (const pattern of matching) pattern.isUsed = true;
  return matching.length > 0;
}
