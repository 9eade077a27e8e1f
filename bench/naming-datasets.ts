// The datasets that models are trained on. Each is mined once, and kept beside its corpus.
import { cpSync, existsSync, renameSync } from "node:fs";
import { join } from "node:path";
import { packageRoot } from "../src/core/package.js";
import { MANIFEST_FILE } from "../src/dataset/manifest.js";
import { cacheFolder } from "../src/runtime/cache.js";
import { fingerprint } from "../src/runtime/install-once.js";
import { getLanguageCorpus, wheel } from "./languages-corpus.js";
import { getMavenCorpus } from "./maven-corpus.js";
import { measure } from "./measure.js";

const CONFIG = join(packageRoot, "bench", "configs", "naming.yaml");

const PYTHON_PROJECTS = {
  train: [
    wheel("sphinx", "7.1.2"),
    wheel("celery", "5.3.6"),
    wheel("pytest", "7.4.4"),
    wheel("werkzeug", "3.0.1"),
    wheel("rich", "13.7.0"),
    wheel("jinja2", "3.1.3"),
    wheel("click", "8.1.7"),
    wheel("requests", "2.31.0"),
  ],
  val: [wheel("httpx", "0.26.0"), wheel("isort", "5.13.2"), wheel("gunicorn", "21.2.0"), wheel("markdown", "3.5.2")],
  test: [wheel("scrapy", "2.8.0"), wheel("paramiko", "2.12.0"), wheel("mkdocs", "1.4.3"), wheel("starlette", "0.27.0")],
};

/** Later releases of the test projects. */
const NEXT_VERSIONS = [
  wheel("scrapy", "2.11.0"),
  wheel("paramiko", "3.4.0"),
  wheel("mkdocs", "1.5.3"),
  wheel("starlette", "0.36.3"),
];

/** `checkout` is the treemill that mines it. */
async function mined(corpus: string, checkout = packageRoot): Promise<string> {
  const folder = `${corpus}-naming-${fingerprint([CONFIG, join(checkout, "src", "dataset", "manifest.ts")])}`;
  const treemill = [process.execPath, join(checkout, "bin", "treemill.js")];
  if (!existsSync(join(folder, MANIFEST_FILE)))
    await measure([...treemill, "mine", CONFIG, corpus, "-o", folder, "--force"]);
  return folder;
}

export async function getMavenDataset(checkout?: string): Promise<string> {
  return mined(await getMavenCorpus(), checkout);
}

export async function getPythonDataset(): Promise<string> {
  const corpus = join(cacheFolder(), "bench", `python-${fingerprint([], JSON.stringify(PYTHON_PROJECTS))}`);
  if (!existsSync(corpus)) {
    for (const [holdout, projects] of Object.entries(PYTHON_PROJECTS))
      cpSync(await getLanguageCorpus("py", projects), join(`${corpus}.part`, holdout), { recursive: true });
    renameSync(`${corpus}.part`, corpus);
  }
  return mined(corpus);
}

export async function getNextVersions(): Promise<string> {
  return mined(await getLanguageCorpus("py", NEXT_VERSIONS));
}
