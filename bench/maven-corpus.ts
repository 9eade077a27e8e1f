// Java-norm's projects and holdouts (Utkin et al., "Evaluating the Impact of Source Code Parsers on ML4SE Models"), as
// far as Maven has their sources. We found none for gradle, pentaho-kettle, buck, bazel or dbeaver, and for j2objc
// only annotations, which have no bodies. Run by itself, this prints the corpus's folder.
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, rmSync } from "node:fs";
import { join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { z } from "zod";
import { TreemillError } from "../src/core/errors.js";
import { cacheFolder } from "../src/runtime/cache.js";
import { fingerprint, installOnce } from "../src/runtime/install-once.js";
import { runProgram } from "../src/runtime/run-program.js";
import { javaFilesIn } from "./corpus.js";
import { copyArtifacts } from "./maven.js";

const LIST = fileURLToPath(new URL("maven-corpus.json", import.meta.url));
const HOLDOUTS = ["train", "val", "test"] as const;

const entrySchema = z.strictObject({
  coordinates: z.string(),
  sha256: z.string(),
  /** Patterns for `unzip -x`, by reason. `forBalance` trims a project that is published as one large jar. */
  leaveOut: z.partialRecord(z.enum(["generated", "vendored", "forBalance"]), z.array(z.string())).default({}),
});
const listSchema = z.record(z.enum(HOLDOUTS), z.record(z.string(), z.array(entrySchema)));

interface Artifact {
  readonly group: string;
  readonly name: string;
  readonly version: string;
  readonly sha256: string;
  readonly leaveOut: readonly string[];
  /** Where its sources go in the corpus. */
  readonly folder: string;
}

/** Builds `train|val|test/<project>/<artifact>/` in the cache, once for each version of the list. */
export async function getMavenCorpus(): Promise<string> {
  const folder = join(cacheFolder(), "bench", `maven-${fingerprint([LIST])}`);
  await installOnce(folder, async (corpus) => {
    const artifacts = readArtifacts();
    const jars = join(corpus, "jars");
    await copyArtifacts(
      artifacts.map(({ group, name, version }) => `${group}:${name}:${version}:sources`),
      jars,
    );
    for (const artifact of artifacts) await unpack(artifact, jars, corpus);
    rmSync(jars, { recursive: true });
    checkHoldoutsAreDisjoint(corpus);
  });
  return folder;
}

function readArtifacts(): Artifact[] {
  const list = listSchema.parse(JSON.parse(readFileSync(LIST, "utf8")));
  return HOLDOUTS.flatMap((holdout) =>
    Object.entries(list[holdout]).flatMap(([project, entries]) =>
      entries.map(({ coordinates, sha256, leaveOut }) => {
        const [group, name, version] = coordinates.split(":");
        const folder = join(holdout, project, name);
        return { group, name, version, sha256, leaveOut: Object.values(leaveOut).flat(), folder };
      }),
    ),
  );
}

/** One project that depends on them all, because Maven takes seconds to start. */
async function unpack(artifact: Artifact, jars: string, corpus: string): Promise<void> {
  const name = `${artifact.name}-${artifact.version}-sources.jar`;
  const jar = join(jars, name);
  const found = sha256Of(jar);
  if (found !== artifact.sha256) {
    throw new TreemillError(
      `${name} has the sha256 ${found}, but ${LIST} expects ${artifact.sha256}. ` +
        "Delete the jar from Maven's local repository and try again.",
    );
  }
  const target = join(corpus, artifact.folder);
  mkdirSync(target, { recursive: true });
  const exclusions = artifact.leaveOut.length > 0 ? ["-x", ...artifact.leaveOut] : [];
  await runProgram("unzip", ["-q", "-o", jar, "*.java", ...exclusions, "-d", target], {
    ifMissing: "Install it to unpack the corpus.",
  });
}

function checkHoldoutsAreDisjoint(corpus: string): void {
  const earlier = new Map<string, string>();
  for (const holdout of HOLDOUTS) {
    const files = javaFilesIn(join(corpus, holdout)).map((file) => [sha256Of(file), relative(corpus, file)]);
    for (const [hash, file] of files) {
      const twin = earlier.get(hash);
      if (twin) throw new TreemillError(`${file} is a copy of ${twin}. Leave one of them out in ${LIST}.`);
    }
    for (const [hash, file] of files) earlier.set(hash, file);
  }
}

function sha256Of(file: string): string {
  return createHash("sha256").update(readFileSync(file)).digest("hex");
}

if (process.argv[1] === fileURLToPath(import.meta.url)) console.log(await getMavenCorpus());
