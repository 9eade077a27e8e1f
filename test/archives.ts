import { buffer } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { pack } from "tar-stream";
import { ZipFile } from "yazl";

export function zip(files, options) {
  const archive = new ZipFile();
  for (const [name, text] of Object.entries(files)) archive.addBuffer(Buffer.from(text), name, options);
  archive.end();
  return buffer(archive.outputStream);
}

export async function tarGz(files) {
  const archive = pack();
  for (const [name, text] of Object.entries(files)) archive.entry({ name: `./${name}` }, text);
  archive.finalize();
  return gzipSync(await buffer(archive));
}
