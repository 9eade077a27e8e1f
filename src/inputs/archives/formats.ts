import type { ArchiveReader } from "./archive.js";

export function archiveFormatOf(path: string): "zip" | "tar" | undefined {
  if (/\.(?:zip|jar|whl|nupkg)$/i.test(path)) return "zip";
  return /\.(?:tar|tar\.gz|tgz|crate)$/i.test(path) ? "tar" : undefined;
}

export async function readerOf(path: string): Promise<ArchiveReader> {
  return archiveFormatOf(path) === "zip" ? (await import("./zip.js")).zip : (await import("./tar.js")).tar;
}
