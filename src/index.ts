export type { ByteWriter } from "./core/bytes.js";
export { TreemillError, UsageError } from "./core/errors.js";
export type { Step, StepConfig } from "./core/step.js";

export { compress } from "./tree/compress.js";
export { treeDepth } from "./tree/metrics.js";
export { normalizeToken, splitSubtokens, type Normalization } from "./tree/normalization.js";
export { pathContexts, type PathContext, type PathContextOptions } from "./tree/path-contexts.js";
export { LineIndex, type Position, type Range } from "./tree/positions.js";
export { EMPTY_TOKEN, MASK_TOKEN, type Tree, type TreeNode } from "./tree/tree.js";

export type { Mask } from "./parsers/name-uses.js";
export type { ParseResult, Parser, SyntaxProblem } from "./parsers/parser.js";
export { listParsers, openParser, type ParserPair } from "./parsers/registry.js";
export { splitFunctions, type Enclosing, type FunctionInfo, type Parameter } from "./parsers/splitter.js";

export { exportDataset, type ExportResult } from "./dataset/export/export-dataset.js";
export type { ExportOptions } from "./dataset/export/plan.js";
export type { Counts, Manifest } from "./dataset/manifest.js";
export type { Metadata, Skipped } from "./dataset/metadata.js";
export { openDataset, type Dataset, type DatasetPart } from "./dataset/open-dataset.js";
export { storedToken, type Holdout, type Sample } from "./dataset/sample.js";
export type { StorageOutput } from "./dataset/staged-files.js";
export { defineLineStorage, defineStorage } from "./dataset/storage.js";
export type {
  Chunk,
  Encoder,
  LineStorage,
  Storage,
  StoredContext,
  StoredNode,
  StoredSample,
  Writer,
} from "./dataset/storage.js";

export { configSchema } from "./mine/config/json-schema.js";
export { loadConfig, type Override } from "./mine/config/load.js";
export type { Config, ConfigInput, Settings, SettingsInput } from "./mine/config/types.js";
export { defineFilter, defineFunctionFilter, type Filter, type FunctionSample } from "./mine/filters/filter.js";
export { defineLabel, type Label, type LabelResult, type Subject } from "./mine/labels/label.js";
export { mine, type MineOptions, type MineResult, type Progress } from "./mine/mine.js";
export { show, type ShowOptions, type Shown } from "./mine/show.js";

export { backendChoices, backendNames, openBackend } from "./models/backends/registry.js";
export type { Backend, BackendName, BackendOptions } from "./models/backends/registry.js";
export { setup, type SetupOptions } from "./models/setup.js";
