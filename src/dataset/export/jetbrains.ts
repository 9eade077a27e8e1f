// The PyTorch trainers of JetBrains Research: code2seq, and embeddings-for-trees, which has the TreeLSTMs.
import { join } from "node:path";
import { plural } from "../../core/counting.js";
import { usualPython } from "../../runtime/python.js";
import type { StoredNode } from "../storage.js";
import { storagesWhere } from "../storages/registry.js";
import { contextLine, fitContexts, sampleOf, spellTypes } from "./context-lines.js";
import { pickleCounters, startsCounters } from "./pickle.js";
import { atLeast, type Exported, type ExportTarget } from "./target.js";

const [MAX_TREE_NODES, MAX_TREE_DEPTH] = [250, 20];

type Shared = Pick<
  ExportTarget,
  "isFolder" | "pathOf" | "caches" | "dictionary" | "isDictionary" | "configFile" | "command"
>;

/** `nodeKey` is its name for the vocabulary of node types. */
function jetbrains(script: string, configFile: string, extension: string, nodeKey: string): Shared {
  return {
    isFolder: true,
    // They would count a missing vocabulary themselves, and then keep it for any later data.
    pathOf: (folder, part) => join(folder, part === "dict" ? "vocabulary.pkl" : `${part}.${extension}`),
    caches: [],
    dictionary: ({ vocabularies: { tokens, paths, labels } }) =>
      pickleCounters({ [nodeKey]: paths, token: tokens, label: labels }),
    isDictionary: (head) => startsCounters(head, nodeKey),
    configFile,
    command: () => [usualPython(), "-m", script, "train", "-c", configFile],
  };
}

/** Their configs keep a token that occurs 1,000 times, which in a small dataset is hardly any. */
function dataSettings({ output, vocabularies }: Exported): ReturnType<ExportTarget["settings"]> {
  return {
    data_folder: ["", output],
    "data.labels_count": [10, Math.min(10, leastCount(vocabularies.labels))],
    "data.tokens_count": [1000, Math.min(1000, leastCount(vocabularies.tokens))],
  };
}

/** The greatest threshold that keeps 98% of all uses, about as theirs do on java-small. */
function leastCount(counts: ReadonlyMap<string, number>): number {
  const descending = [...counts.values()].sort((one, other) => other - one);
  let left = 0.98 * descending.reduce((sum, count) => sum + count, 0);
  return descending.find((count) => (left -= count) <= 0) ?? 1;
}

export const jetbrainsCode2seq: ExportTarget = {
  ...jetbrains("code2seq.code2seq_wrapper", "config/code2seq-java-small.yaml", "c2s", "node"),
  name: "jetbrains-code2seq",
  storages: ["code2seq"],
  content: "path context",
  defaults: { maxContexts: 200, maxTrainContexts: 1000 },
  lineOf: contextLine(spellTypes),
  entriesOf: (text) => text.split("|"),
  // Outside training it reads a line's first contexts, which would all be of the function's head.
  fit: fitContexts(sampleOf, { isPadded: false }),
  settings: (exported) => ({
    ...dataSettings(exported),
    "data.path_length": atLeast(9, exported.longestPath),
    "data.max_context": [200, exported.limits.maxContexts],
  }),
};

export const embeddingsForTrees: ExportTarget = {
  ...jetbrains("embeddings_for_trees.treelstm", "config/tree_lstm_java_small.yaml", "jsonl", "nodeType"),
  name: "embeddings-for-trees",
  storages: [...new Set(["json AST", ...storagesWhere(({ form }) => form?.field === "ast")])],
  content: "tree of two nodes or more",
  defaults: {},
  lineOf({ label, ast = [] }, use, facts) {
    // Its reader fails on a tree without an edge.
    if (ast.length < 2) return undefined;
    if (ast.length > MAX_TREE_NODES || depthOf(ast) > MAX_TREE_DEPTH) facts.largeTrees++;
    const tree = ast.map(({ token, typeLabel, children }) => ({
      token: use(token, "tokens"),
      nodeType: use(typeLabel, "paths"),
      children,
    }));
    return JSON.stringify({ label: use(label, "labels"), tree });
  },
  entriesOf: (text, vocabulary) => (vocabulary === "paths" ? [text] : text.split("|")),
  fit: (line) => line,
  settings: dataSettings,
  notes: ({ largeTrees }) =>
    largeTrees > 0
      ? [
          `It silently skips ${plural(largeTrees, "tree")} of over ${MAX_TREE_NODES} nodes or ${MAX_TREE_DEPTH} levels, in val and test too. To keep them, raise data.max_tree_nodes and data.max_tree_depth.`,
        ]
      : [],
};

function depthOf(ast: readonly StoredNode[]): number {
  const depths = [1];
  ast.forEach(({ children }, node) => children.forEach((child) => (depths[child] = depths[node] + 1)));
  return Math.max(...depths);
}
