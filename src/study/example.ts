import { storedToken, type Sample } from "../dataset/sample.js";
import { SampleMiner } from "../mine/sample-miner.js";
import type { Source } from "../inputs/source.js";
import type { DrawnTree, DrawnExample } from "./report/types.js";
import { measureTrees } from "../tree/metrics.js";
import { NO_TOKEN } from "../tree/tree.js";
import type { StudyContext } from "./events.js";
import type { Intersection } from "./intersection.js";
import type { MinedParser } from "./mining.js";
import { hashOf } from "../runtime/hash.js";
import { readJson } from "../runtime/output/whole-file.js";
import { RECORDS, stepFile, writeRecord } from "./study-files.js";

// Enough to show how the parsers differ, and few enough to take in.
const GOOD_SIZE = 28;
const MOST_NODES = 150;
const MOST_CHARACTERS = 4000;

interface Drawing extends Pick<DrawnExample, "label" | "source"> {
  readonly key: string;
  readonly tree: DrawnTree;
}

/** One common sample, as each parser sees it. */
export async function drawExample(
  parsers: readonly MinedParser[],
  intersection: Intersection,
  context: StudyContext,
): Promise<DrawnExample | null> {
  const id = chooseExample(intersection, context);
  const source = intersection.sources[intersection.ids.indexOf(id)];
  let loaded: Source | undefined;
  const drawings: Drawing[] = [];
  for (const parser of parsers) {
    context.signal?.throwIfAborted();
    const file = stepFile(context.study, parser.name, RECORDS.example);
    const key = hashOf(parser.key, id);
    let drawing = readJson<Drawing>(file);
    if (drawing?.key !== key) {
      loaded ??= (await context.input.load([source]))[0];
      const sample = await mineOne(parser, loaded, id);
      drawing = sample && { key, label: sample.label, source: sourceOf(sample), tree: draw(parser.name, sample) };
      if (drawing) await writeRecord(file, drawing);
    }
    if (drawing) drawings.push(drawing);
    else
      context.onWarning?.(
        `The report lacks the example under ${parser.name}, which did not parse ${source.path} again.`,
      );
  }
  const [first] = drawings;
  return first ? { id, label: first.label, source: first.source, trees: drawings.map(({ tree }) => tree) } : null;
}

function chooseExample({ ids, byParser }: Intersection, { study, onWarning }: StudyContext): string {
  if (study.example !== null) {
    if (ids.includes(study.example)) return study.example;
    onWarning?.(
      `The example "${study.example}" is not among the common samples, so another is drawn. An id looks like ${ids[0]}.`,
    );
  }
  const sizes = byParser.map(({ treeCounts }) => measureTrees(treeCounts, "size"));
  const distances = ids.map((_, sample) =>
    Math.abs(sizes.reduce((sum, own) => sum + own[sample], 0) / sizes.length - GOOD_SIZE),
  );
  return ids[distances.reduce((best, distance, at) => (distance < distances[best] ? at : best), 0)];
}

async function mineOne({ config }: MinedParser, source: Source, id: string): Promise<Sample | undefined> {
  const miner = await SampleMiner.open(config, source.language, {});
  const results = await miner.mine(source, false).finally(() => miner.close());
  return results.flatMap((result) => ("sample" in result ? result.sample : [])).find((sample) => sample.id === id);
}

function draw(parser: string, sample: Sample): DrawnTree {
  const { tree } = sample;
  const nodes = Array.from({ length: Math.min(tree.nodeCount, MOST_NODES) }, (_, node) => ({
    type: tree.typeOf(node),
    token: tree.token[node] === NO_TOKEN ? null : storedToken(sample, node),
    parent: tree.parent[node],
  }));
  return { parser, size: tree.nodeCount, nodes };
}

/** The sample's text, dedented by the indentation of its first line. */
function sourceOf({ tree: { text, start, end } }: Sample): string {
  const [indentation] = /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", start[0]) + 1, start[0])) ?? [""];
  const source = text.slice(start[0], end[0]).replaceAll(`\n${indentation}`, "\n");
  return source.length > MOST_CHARACTERS ? `${source.slice(0, MOST_CHARACTERS)}…` : source;
}
