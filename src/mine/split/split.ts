import { count, grouped, plural } from "../../core/counting.js";
import { UsageError } from "../../core/errors.js";
import { numbersWhere, sortedByKey } from "../../core/int-arrays.js";
import type { SplitCounts } from "../../dataset/manifest.js";
import { holdouts } from "../../dataset/sample.js";
import type { CopyGroups } from "../../similarity/copy-groups.js";
import { MOST_CLASSES } from "../class-counter.js";
import type { Split } from "../settings/types.js";
import type { Copies } from "./copies.js";
import { NO_PROJECT, type CorpusIndex } from "./corpus-index.js";
import { HELD_OUT, isKept, TRAIN } from "./destinations.js";

// First in the order, so that the strata of single classes can make up for its rounding.
const MIXED_STRATUM = 0;

/** A group is what stays in one holdout: a project, a file, or a row with its copies. `ofSource` is by source, and the others by group. */
interface Groups {
  readonly ofSource: Int32Array;
  readonly size: Int32Array;
  readonly stratum: Int32Array;
  readonly shuffleKey: Int32Array;
}

function holdoutCount({ val, test }: Split): number {
  return 1 + Number(val > 0) + Number(test > 0);
}

/** Where each class is a folder, keeping projects together would keep whole classes out of training. */
export function keepsProjects({ by }: Split, hasProjects: boolean, areProjectsClasses: boolean): boolean {
  return by === "project" || (by === "auto" && hasProjects && !areProjectsClasses);
}

export function checkEnoughProjects(projects: readonly string[], split: Split): void {
  if (projects.length >= holdoutCount(split)) return;
  const found = projects.length > 0 ? `${plural(projects.length, "project")} (${projects.join(", ")})` : "no projects";
  throw new UsageError(
    `The input has ${found}, too few to split by project into ${holdoutCount(split)} holdouts. Split by file or by row, with \`split: file\`, --split file or --split row. A project is the first folder under the input, or a table's \`project\` column.`,
  );
}

export function unitOfSplit(corpus: CorpusIndex, split: Split): SplitCounts["by"] {
  if (keepsProjects(split, corpus.projects.names.length > 0, corpus.classFolderVotes > 0)) return "project";
  return corpus.hasFiles ? "file" : "row";
}

/** Writes a holdout into `destinations` for each sample that is not dropped. */
export function splitSamples(
  corpus: CorpusIndex,
  split: Split & Pick<SplitCounts, "by">,
  destinations: Uint8Array,
  copies: Copies,
  warn: (message: string) => void,
): SplitCounts {
  const { by } = split;
  const isByProject = by === "project";
  const groups = isByProject ? groupProjects(corpus) : groupSources(corpus, copies.groupRows());
  const isFilled = new Uint8Array(groups.ofSource.length);
  for (let sample = 0; sample < destinations.length; sample++) {
    if (!isKept(destinations[sample])) continue;
    groups.size[groups.ofSource[corpus.source.values[sample]]]++;
    isFilled[corpus.source.values[sample]] = 1;
  }
  const sources = numbersWhere(isFilled.length, (source) => isFilled[source] === 1);
  const filled = numbersWhere(groups.size.length, (group) => groups.size[group] > 0);
  const shuffled = sortedByKey(filled, (group) => groups.shuffleKey[group]);
  const order = sortedByKey(shuffled, (group) => groups.stratum[group]);
  const projects = corpus.projects.names.filter((_, project) => groups.size[project] > 0);
  if (isByProject) checkEnoughProjects(projects, split);
  if (order.length < holdoutCount(split)) {
    const tooFew = `too few to split into ${holdoutCount(split)} holdouts`;
    throw new UsageError(
      isByProject || sources.length < holdoutCount(split)
        ? `Only ${plural(isByProject ? order.length : sources.length, by)} gave a sample, ${tooFew}.`
        : `Rows that are copies must share a holdout, and the ${plural(sources.length, by)} are only ${plural(order.length, "group")} of copies, ${tooFew}. Add rows with other code, or check that the right column is read as the code.`,
    );
  }

  const holdoutOfGroup = assignGroups(order, isByProject ? [order] : byLanguage(corpus, order, groups), groups, split);
  for (let sample = 0; sample < destinations.length; sample++) {
    if (isKept(destinations[sample]))
      destinations[sample] = holdoutOfGroup[groups.ofSource[corpus.source.values[sample]]];
  }
  const counts: SplitCounts = { by, groups: { train: 0, val: 0, test: 0 } };
  for (const group of isByProject ? order : sources.map((source) => groups.ofSource[source]))
    count(counts.groups, holdouts[holdoutOfGroup[group]]);
  if (isByProject) for (const warning of projectWarnings(corpus, order, destinations)) warn(warning);
  return counts;
}

function* projectWarnings(corpus: CorpusIndex, order: Int32Array, destinations: Uint8Array): Generator<string> {
  const loose = numbersWhere(order.length, (at) => order[at] >= corpus.projects.names.length).length;
  const sources = corpus.shuffleKey.length;
  if (2 * loose > sources)
    yield `Of ${plural(sources, corpus.hasFiles ? "file" : "row")}, ${grouped(loose)} are in no project. Each of those counts as one of its own.`;
  const untrained = corpus.hasClasses ? countUntrainedClasses(corpus, destinations) : 0;
  if (untrained > 0)
    yield `The split by project leaves ${plural(untrained, "label")} with no training sample. A split by file keeps labels in proportion.`;
}

/** Returns 0 if there are too many labels for them to be classes. */
function countUntrainedClasses({ source, stratum }: CorpusIndex, destinations: Uint8Array): number {
  const isTrained = new Map<number, boolean>();
  for (let sample = 0; sample < destinations.length && isTrained.size <= MOST_CLASSES; sample++) {
    const own = stratum.values[source.values[sample]];
    if (isKept(destinations[sample])) isTrained.set(own, isTrained.get(own) || destinations[sample] === TRAIN);
  }
  return isTrained.size > MOST_CLASSES ? 0 : [...isTrained.values()].filter((trained) => !trained).length;
}

/** A file that is in no project is a group of its own. */
function groupProjects(corpus: CorpusIndex): Groups {
  const { project, shuffleKey, projects } = corpus;
  const firstLoose = projects.names.length;
  const column = (): Int32Array => new Int32Array(firstLoose + shuffleKey.length);
  const ofSource = project.values
    .subarray(0, project.length)
    .map((own, at) => (own === NO_PROJECT ? firstLoose + at : own));
  const groups = { ofSource, size: column(), stratum: column(), shuffleKey: column() };
  for (let group = 0; group < firstLoose; group++) groups.shuffleKey[group] = corpus.randomKey(projects.names[group]);
  groups.shuffleKey.set(shuffleKey.values.subarray(0, shuffleKey.length), firstLoose);
  return groups;
}

/** Groups that mix classes, as a function before and after its fix does, are a stratum apart, so each holdout has its share. */
function groupSources({ stratum: own, shuffleKey }: CorpusIndex, copies: CopyGroups): Groups {
  const ofSource = new Int32Array(own.length).map((_, source) => copies.groupOf(source));
  const stratum = own.values.slice(0, own.length);
  ofSource.forEach((group, source) => {
    if (own.values[source] !== own.values[group]) stratum[group] = MIXED_STRATUM;
  });
  return { ofSource, size: new Int32Array(own.length), stratum, shuffleKey: shuffleKey.values };
}

/** Each language is a dataset of its own, so one cannot make up for another's share. */
function byLanguage(corpus: CorpusIndex, order: Int32Array, { ofSource, size }: Groups): Int32Array[] {
  const languages = corpus.byLanguage(() => true);
  const languageOf = new Int32Array(size.length);
  languages.forEach((samples, language) => {
    for (const sample of samples) languageOf[ofSource[corpus.source.values[sample]]] = language;
  });
  return languages.map((_, language) => order.filter((group) => languageOf[group] === language));
}

/** Splits each part of `order` by itself. Each that has enough groups gets every holdout, and so does the whole. */
function assignGroups(order: Int32Array, parts: readonly Int32Array[], groups: Groups, split: Split): Uint8Array {
  const holdoutOf = new Uint8Array(groups.size.length).fill(TRAIN);
  for (const part of parts) takeShares(part, groups, split, holdoutOf);
  for (const part of [...parts, order].filter(({ length }) => length >= holdoutCount(split))) {
    for (const holdout of ["train", ...HELD_OUT] as const) {
      if (split[holdout] > 0) fillIfEmpty(holdouts.indexOf(holdout), part, groups.size, holdoutOf);
    }
  }
  return holdoutOf;
}

/**
 * Stratum by stratum, a holdout takes each group that brings it nearer to its share of all the samples so far. So a
 * class has its share to within about one sample, and any rounding error is made up for in the next class.
 */
function takeShares(order: Int32Array, { size, stratum }: Groups, split: Split, holdoutOf: Uint8Array): void {
  const taken = { test: 0, val: 0 };
  for (let from = 0, to = 0, total = 0; from < order.length; from = to) {
    while (to < order.length && stratum[order[to]] === stratum[order[from]]) total += size[order[to++]];
    for (const group of order.subarray(from, to)) {
      const taker = HELD_OUT.find((holdout) => size[group] < 2 * (split[holdout] * total - taken[holdout]));
      if (!taker) continue;
      holdoutOf[group] = holdouts.indexOf(taker);
      taken[taker] += size[group];
    }
  }
}

/** An empty holdout gets the smallest group that another can spare. */
function fillIfEmpty(holdout: number, order: Int32Array, size: Int32Array, holdoutOf: Uint8Array): void {
  const members = holdouts.map(() => 0);
  for (const group of order) members[holdoutOf[group]]++;
  if (members[holdout] > 0) return;
  const spare = order.filter((group) => members[holdoutOf[group]] > 1);
  holdoutOf[spare.reduce((least, group) => (size[group] < size[least] ? group : least))] = holdout;
}
