// The flow is worked out on tree-sitter's tree, and laid on the sample's own tree by position.
import { analyse, functionAt, type Flow } from "../../analysis/flow/analyse.js";
import { Budget } from "../../analysis/flow/budget.js";
import { controlKinds, type FlowKind } from "../../analysis/flow/edges.js";
import type { FileRoles } from "../../analysis/flow/file-roles.js";
import { ENTRY, EXIT } from "../../analysis/flow/points.js";
import { grouped } from "../../core/counting.js";
import { SkipError } from "../../core/errors.js";
import { countBelow, sortNumbers } from "../../core/int-arrays.js";
import {
  DEFAULT_GRAPH,
  ENTRY_TYPE,
  EXIT_TYPE,
  kindsOf,
  type EdgeKind,
  type GraphOptions,
  type GraphStructure,
  type ProgramGraph,
} from "../../dataset/graph.js";
import { storedToken, type PlacedGraph, type Sample, type SampleFlow } from "../../dataset/sample.js";
import { codeReader } from "../../dataset/code/sample-code.js";
import { EMPTY_TOKEN, type Tree } from "../../tree/tree.js";
import { Placer } from "./placer.js";

interface Nodes {
  /** With those of the entry and the exit. */
  readonly texts: () => Pick<ProgramGraph, "level" | "types" | "tokens">;
  readonly starts: ArrayLike<number>;
  readonly ends: ArrayLike<number>;
  /** The graph's node for a step, and for a name. Either may be ENTRY or EXIT. */
  readonly ofStep: (node: number) => number;
  readonly ofName: (node: number) => number;
}

interface Layout {
  readonly nodes: Nodes;
  readonly structure: GraphStructure;
}

interface Stored extends Layout {
  readonly options: GraphOptions;
  graph?: ProgramGraph;
}

const wholeOf = ({ nodes, structure }: Layout): ProgramGraph => ({ ...nodes.texts(), ...structure });

const isOfFlow = (kind: EdgeKind): kind is FlowKind => kind !== "child" && kind !== "nextToken";

const OPTION_NAMES = Object.keys(DEFAULT_GRAPH);

/** A storage's options have its name too. */
const keyOf = (options: GraphOptions): string => JSON.stringify(options, OPTION_NAMES);

export class FlowOfSample implements SampleFlow {
  private readonly stored: Stored[] = [];

  constructor(private readonly rolesOfFile: () => FileRoles) {}

  get hasUnknownForms(): boolean {
    return this.stored.some(({ structure }) => structure.unknownForms !== undefined);
  }

  storedGraphOf(sample: Sample, options: GraphOptions): ProgramGraph {
    const stored = this.storedOf(sample, options);
    return (stored.graph ??= wholeOf(stored));
  }

  storedStructureOf(sample: Sample, options: GraphOptions): GraphStructure {
    return this.storedOf(sample, options).structure;
  }

  graphOf(sample: Sample, options: GraphOptions): ProgramGraph {
    return this.placedGraphOf(sample, options).graph;
  }

  placedGraphOf(sample: Sample, options: GraphOptions): PlacedGraph {
    const layout = this.layoutOf(sample, options);
    return { graph: wholeOf(layout), starts: layout.nodes.starts, ends: layout.nodes.ends };
  }

  private storedOf(sample: Sample, options: GraphOptions): Stored {
    const known = this.stored.find((own) => keyOf(own.options) === keyOf(options));
    if (known) return known;
    const { nodes, structure } = this.layoutOf(sample, options);
    const stored = { nodes, structure, options };
    this.stored.push(stored);
    return stored;
  }

  private layoutOf(sample: Sample, options: GraphOptions): Layout {
    const { tree } = sample;
    if (tree.nodeCount > options.maxNodes) {
      const sizes = `${grouped(tree.nodeCount)} nodes, over ${grouped(options.maxNodes)}`;
      throw new SkipError("graph too large", `its tree has ${sizes} (maxNodes)`);
    }
    if (tree.start[0] === tree.end[0] && tree.nodeCount > 1)
      throw new SkipError("no ranges", "the parser gave no ranges, by which edges are laid on its tree");
    const file = this.rolesOfFile();
    const root = sample.function ? rootOf(file, tree) : 0;
    const kinds = kindsOf(options);
    const isShown = shownIn(sample, file.tree);
    const flow = analyse(file, root, kinds.filter(isOfFlow), new Budget(options.maxEdges), isShown);

    const nodes =
      options.level === "node" ? treeNodes(sample, file) : statementNodes(sample, file, root, flow, isShown);
    const edges: Partial<Record<EdgeKind, [number[], number[]]>> = {};
    for (const kind of kinds) {
      if (isOfFlow(kind))
        edges[kind] = laidOut(flow.pairs.get(kind) as number[], kind, nodes, isShown, options.level === "statement");
      else edges[kind] = kind === "child" ? childEdges(tree) : tokenEdges(tree);
    }
    const lines = sample.lines.linesOf(nodes.starts);
    lines.push(sample.lines.lineOf(tree.start[0]), sample.lines.lineOf(Math.max(tree.start[0], tree.end[0] - 1)));
    let structure: GraphStructure = { lines, edges };
    if (sample.hasSyntaxError) structure = { ...structure, hasSyntaxError: true };
    if (flow.unknown.size > 0) structure = { ...structure, unknownForms: flow.unknown.size };
    return { nodes, structure };
  }
}

function statementNodes(sample: Sample, file: FileRoles, root: number, flow: Flow, isShown: IsShown): Nodes {
  const { start, end } = file.tree;
  const steps = [...flow.steps.keys()].filter(isShown).sort((one, other) => one - other);
  const numbers = new Map(steps.map((step, at) => [step, at]));
  const [starts, ends] = [steps.map((step) => start[step]), steps.map((step) => flow.steps.get(step) as number)];
  const [placer, codeAt, owners] = [new Placer(sample.tree), codeReader(sample), flow.owners()];
  const textAt = (from: number, to: number): string =>
    codeAt(from, to)
      .split("\n")
      .flatMap((line) => line.trim() || [])
      .join(" ") || EMPTY_TOKEN;
  const role = file.roleOf(root);
  const body = role?.role === "function" ? file.parts(root, role.body).at(0) : root;
  const ofStep = (node: number): number => numbers.get(node) ?? (node === EXIT ? EXIT : ENTRY);
  const types = steps.map((step) => sample.tree.typeOf(placer.step(start[step], end[step], file.tree.typeOf(step))));
  const tokens = steps.map((_, at) => textAt(starts[at], ends[at]));
  types.push(ENTRY_TYPE, EXIT_TYPE);
  // The parameters are defined at the entry.
  tokens.push(
    body === root ? EMPTY_TOKEN : textAt(start[root], body === undefined ? end[root] : start[body]),
    EMPTY_TOKEN,
  );
  return {
    texts: () => ({ level: "statement", types, tokens }),
    starts,
    ends,
    ofStep,
    ofName: (node) => ofStep(owners.get(node) as number),
  };
}

function rootOf(file: FileRoles, { start, end }: Tree): number {
  const found = functionAt(file, start[0], end[0]);
  if (found === undefined)
    throw new SkipError("no graph", "tree-sitter, on whose tree the flow is worked out, sees no function here");
  return found;
}

type IsShown = (node: number) => boolean;
const ALL_SHOWN: IsShown = () => true;

/** A docstring is a statement, but a sample may lack it. */
function shownIn(sample: Sample, { start, end }: Tree): IsShown {
  const hidden = sample.hidden();
  if (hidden.length === 0) return ALL_SHOWN;
  const starts = hidden.map((span) => span[0]);
  return (node) => {
    const before = node < 0 ? 0 : countBelow(starts, start[node], true);
    return before === 0 || end[node] > hidden[before - 1][1];
  };
}

function treeNodes(sample: Sample, { tree: own, variables }: FileRoles): Nodes {
  const { tree } = sample;
  const placer = new Placer(tree);
  const placed = new Map<number, number>();
  function ofStep(node: number): number {
    let found = node < 0 ? node : placed.get(node);
    if (found === undefined) placed.set(node, (found = placer.step(own.start[node], own.end[node], own.typeOf(node))));
    return found;
  }
  function ofName(node: number): number {
    // PHP's `$x` has a leaf for its sign and one for the word.
    const leaf = own.size[node] === 1 || variables.implied.has(node) ? node : node + own.size[node] - 1;
    return placer.name(own.start[leaf], own.end[leaf]);
  }
  return { texts: () => treeTexts(sample), starts: tree.start, ends: tree.end, ofStep, ofName };
}

function treeTexts(sample: Sample): Pick<ProgramGraph, "types" | "tokens"> {
  const [types, tokens]: string[][] = [[], []];
  for (let node = 0; node < sample.tree.nodeCount; node++) {
    types.push(sample.tree.typeOf(node));
    tokens.push(storedToken(sample, node));
  }
  types.push(ENTRY_TYPE, EXIT_TYPE);
  tokens.push(EMPTY_TOKEN, EMPTY_TOKEN);
  return { types, tokens };
}

function childEdges({ size, nodeCount }: Tree): [number[], number[]] {
  const sources = new Array<number>(nodeCount - 1);
  const targets = new Array<number>(nodeCount - 1);
  for (let node = 0, edge = 0; node < nodeCount; node++) {
    for (let child = node + 1; child < node + size[node]; child += size[child], edge++) {
      sources[edge] = node;
      targets[edge] = child;
    }
  }
  return [sources, targets];
}

function tokenEdges({ size, nodeCount }: Tree): [number[], number[]] {
  const leaves: number[] = [];
  for (let node = 0; node < nodeCount; node++) if (size[node] === 1) leaves.push(node);
  return [leaves.slice(0, -1), leaves.slice(1)];
}

/** The entry and the exit come after the `count` other nodes. */
function numbered(node: number, count: number): number {
  return node >= 0 ? node : node === ENTRY ? count : count + 1;
}

function laidOut(
  pairs: readonly number[],
  kind: FlowKind,
  nodes: Nodes,
  isShown: IsShown,
  isOfStatements: boolean,
): [number[], number[]] {
  if (pairs.length === 0) return [[], []];
  const count = nodes.starts.length;
  const find = (controlKinds as readonly string[]).includes(kind) ? nodes.ofStep : nodes.ofName;
  const keys: number[] = [];
  for (let at = 0; at < pairs.length; at += 2) {
    if (!isShown(pairs[at]) || !isShown(pairs[at + 1])) continue;
    const source = numbered(find(pairs[at]), count);
    const target = numbered(find(pairs[at + 1]), count);
    // Two nodes that have become one are no loop. A statement may read its own write, though, as `n++` in a loop does.
    const isLoop = pairs[at] === pairs[at + 1] || (isOfStatements && kind === "reaches");
    if (source !== target || isLoop) keys.push(source * (count + 2) + target);
  }
  sortNumbers(keys);
  const sources: number[] = [];
  const targets: number[] = [];
  for (let at = 0; at < keys.length; at++) {
    if (at > 0 && keys[at] === keys[at - 1]) continue;
    sources.push(Math.floor(keys[at] / (count + 2)));
    targets.push(keys[at] % (count + 2));
  }
  return [sources, targets];
}
