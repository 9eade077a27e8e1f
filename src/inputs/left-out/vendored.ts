// A folder's name alone seldom shows that it holds other people's code: shops have vendors, and libraries have packages
// called `external`. So most names need a second sign.
import { posix } from "node:path";

const ALWAYS = /^(?:_vendor|_?vendored|(?:third|3rd)[_-]?party|bower_components|site-packages)$/;
/** These count if a folder in them has a licence of its own. */
const WITH_LICENCE = /^(?:vendors?|deps|extern|externals?|third[_-]?party)$/i;
const LICENCE = /^(?:(?:mit-)?licen[cs]e|copying|copyright)(?:$|[-_]|\.(?:md|txt|rst|mit|bsd)$)/i;
/** The tools that fill a `vendor` folder keep a list in it. */
const VENDOR_LIST = /^(?:modules\.txt|vendor\.txt|autoload\.php)$/;
/** Where `vendor` has its usual sense, beside the top of a project. */
const AROUND_VENDOR = /^(?:lib|js|javascripts?|scripts|assets|static|public)$/;
/** A Django app, or a page of a site, that is about vendors. */
const OWN_FILE = /^(?:apps\.py|models\.py|.*\.[jt]sx)$/;

/** Given the path of every file below an input, returns a function that gives the vendored folder around one. */
export function vendorFolders(paths: readonly string[]): (path: string) => string | undefined {
  const [licensed, listed, own] = [new Set<string>(), new Set<string>(), new Set<string>()];
  for (const path of paths) {
    const name = path.slice(path.lastIndexOf("/") + 1);
    if (LICENCE.test(name)) licensed.add(posix.dirname(path));
    else if (VENDOR_LIST.test(name)) listed.add(posix.dirname(path));
    else if (OWN_FILE.test(name)) own.add(posix.dirname(path));
  }
  return (path) => {
    if (!/vendor|party|deps|extern|bower_|site-packages/i.test(path)) return undefined;
    const names = path.split("/").slice(0, -1);
    const folderAt = (at: number): string => names.slice(0, at + 1).join("/");
    return names.find((name, at) => {
      if (ALWAYS.test(name)) return true;
      if (WITH_LICENCE.test(name) && at + 1 < names.length && licensed.has(folderAt(at + 1))) return true;
      if (name !== "vendor") return false;
      if (listed.has(folderAt(at)) || licensed.has(folderAt(at))) return true;
      const isAtTop = at <= 1 || licensed.has(folderAt(at - 1));
      return (isAtTop || AROUND_VENDOR.test(names[at - 1])) && !own.has(folderAt(at));
    });
  };
}

const PACKAGE = /^[ \t]*(?:package|namespace|module)[ \t]+([\w.\\:]+)/gm;

/** A file whose own package has the folder's name, as `org.shop.vendor` has, is the project's. */
export function whyVendored(folder: string | undefined, text: string): string | undefined {
  if (folder === undefined) return undefined;
  const loose = (name: string): string => name.toLowerCase().replace(/[_-]/g, "");
  for (const [, name] of text.matchAll(PACKAGE)) {
    if (
      name
        .split(/[.\\:]/)
        .map(loose)
        .includes(loose(folder))
    )
      return undefined;
  }
  return `it is in a folder "${folder}" of other projects' code`;
}
