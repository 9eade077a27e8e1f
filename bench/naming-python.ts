// A small corpus in a second language: the default model against retrieval, and whether its vectors mean anything.
import { NameTable } from "../src/core/name-table.js";
import { loadModel, openDataset, type Model } from "../src/index.js";
import { sparseSpace } from "../src/models/retrieval/spaces.js";
import { getNextVersions, getPythonDataset } from "./naming-datasets.js";
import { modelFolder, trainAndTest } from "./naming.js";
import { check, heading, line } from "./report.js";

interface Version {
  /** Its file, class and name. */
  readonly place: string;
  readonly tokens: string;
  /** Its subtokens, by their numbers. */
  readonly words: Int32Array;
  /** Of length 1. */
  readonly vector: Float32Array;
}

export async function namingPython(): Promise<void> {
  const dataset = await getPythonDataset();
  const f1Of = async (name: string, ...flags: string[]): Promise<number> => {
    heading(`Naming Python functions with ${name}`);
    const { tested } = await trainAndTest(dataset, modelFolder(dataset, name), ["--model", name, ...flags]);
    line(`always ${tested.baseline.label}`, `f1 ${tested.baseline.metrics.f1?.toFixed(1)}`);
    return tested.metrics.f1 as number;
  };
  const [retrieval, transformer] = [await f1Of("retrieval", "--set", "vectors=tfidf"), await f1Of("transformer")];
  check("F1 over retrieval's", transformer - retrieval, { atLeast: 0 });

  heading("The nearest neighbour of each changed function, among all functions of the next versions");
  const model = await loadModel(modelFolder(dataset, "transformer"));
  const words = new NameTable();
  const [before, after] = [
    await versionsIn(model, dataset, "test", words),
    await versionsIn(model, await getNextVersions(), "data", words),
  ];
  await model.close();
  const [earlier, later] = [before, after].map(onlyOfTheirPlace);
  const changed = [...earlier.values()].filter(
    ({ place, tokens }) => later.has(place) && later.get(place)?.tokens !== tokens,
  );
  const shareFound = (cosinesOf: (version: Version) => number[] | Float32Array): number =>
    (100 * changed.filter((own) => nearest(cosinesOf(own), after).place === own.place).length) / changed.length;
  check(
    "% that find their next version",
    shareFound(({ vector }) =>
      after.map((other) => other.vector.reduce((sum, value, at) => sum + value * vector[at], 0)),
    ),
    { atLeast: 80 },
    `of ${changed.length}, among ${after.length}`,
  );
  const tfIdf = sparseSpace(
    after.map((own) => own.words),
    words.names.length,
  );
  line("% by TF-IDF of the subtokens", shareFound((own) => tfIdf.similarities(own.words)).toFixed(2));
}

async function versionsIn(
  model: Model,
  dataset: string,
  holdout: "test" | "data",
  words: NameTable,
): Promise<Version[]> {
  const versions: Version[] = [];
  for await (const sample of openDataset(dataset).samples({ holdout, storage: "json AST" })) {
    const { path, enclosing, name } = sample.metadata;
    const [vector] = await model.embed([sample]);
    const length = Math.hypot(...vector);
    const leaves = sample.ast?.filter(({ children }) => children.length === 0) ?? [];
    versions.push({
      // The path's start is the holdout, and the project with its version.
      place: [path.replace(/^(test\/)?[^/]+/, ""), enclosing?.name, name].join(" "),
      tokens: JSON.stringify(sample.ast?.map(({ token }) => token)),
      words: Int32Array.from(
        leaves.flatMap(({ token }) => token.split("|")),
        (word) => words.intern(word),
      ),
      vector: vector.map((value) => value / length),
    });
  }
  return versions;
}

/** A getter and its setter have one place, so nothing says which became which. */
function onlyOfTheirPlace(versions: readonly Version[]): Map<string, Version> {
  const counts = new Map<string, number>();
  for (const { place } of versions) counts.set(place, (counts.get(place) ?? 0) + 1);
  return new Map(versions.filter(({ place }) => counts.get(place) === 1).map((version) => [version.place, version]));
}

function nearest(cosines: readonly number[] | Float32Array, versions: readonly Version[]): Version {
  return versions[cosines.indexOf(Math.max(...cosines))];
}
