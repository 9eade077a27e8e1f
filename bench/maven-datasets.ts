import { existsSync } from "node:fs";
import { join } from "node:path";
import { packageRoot } from "../src/core/package.js";
import { MANIFEST_FILE } from "../src/dataset/manifest.js";
import { fingerprint } from "../src/runtime/install-once.js";
import { getMavenCorpus } from "./maven-corpus.js";
import { measure, treemill } from "./measure.js";

/** The Maven corpus, mined for a model by its config in bench/configs. It is kept beside the corpus. */
export async function getDataset(model: string): Promise<string> {
  const corpus = await getMavenCorpus();
  const config = join(packageRoot, "bench", "configs", `${model}.yaml`);
  const folder = `${corpus}-${model}-${fingerprint([config])}`;
  if (!existsSync(join(folder, MANIFEST_FILE)))
    await measure([...treemill, "mine", config, corpus, "-o", folder, "--force"]);
  return folder;
}
