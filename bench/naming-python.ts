// A small corpus in a second language: the default model against retrieval, and whether its vectors mean anything.
import { loadModel, openDataset, type Model } from "../src/index.js";
import { getNextVersions, getPythonDataset } from "./naming-datasets.js";
import { modelFolder, trainAndTest } from "./naming.js";
import { check, heading, line } from "./report.js";

interface Version {
  /** Its file, class and name. */
  readonly place: string;
  readonly tokens: string;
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
  const [before, after] = [
    await versionsIn(model, dataset, "test"),
    await versionsIn(model, await getNextVersions(), "data"),
  ];
  await model.close();
  const [earlier, later] = [before, after].map(onlyOfTheirPlace);
  const changed = [...earlier.values()].filter(
    ({ place, tokens }) => later.has(place) && later.get(place)?.tokens !== tokens,
  );
  const found = changed.filter(({ place, vector }) => nearest(vector, after).place === place);
  check(
    "% that find their next version",
    (100 * found.length) / changed.length,
    { atLeast: 80 },
    `of ${changed.length}, among ${after.length}`,
  );
}

async function versionsIn(model: Model, dataset: string, holdout: "test" | "data"): Promise<Version[]> {
  const versions: Version[] = [];
  for await (const sample of openDataset(dataset).samples({ holdout, storage: "json AST" })) {
    const { path, enclosing, name } = sample.metadata;
    const [vector] = await model.embed([sample]);
    const length = Math.hypot(...vector);
    versions.push({
      // The path's start is the holdout, and the project with its version.
      place: [path.replace(/^(test\/)?[^/]+/, ""), enclosing?.name, name].join(" "),
      tokens: JSON.stringify(sample.ast?.map(({ token }) => token)),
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

function nearest(vector: Float32Array, versions: readonly Version[]): Version {
  const cosines = versions.map((other) => other.vector.reduce((sum, value, at) => sum + value * vector[at], 0));
  return versions[cosines.indexOf(Math.max(...cosines))];
}
