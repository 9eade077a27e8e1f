export type { ByteWriter } from "./core/bytes.js";
export { TreemillError, UsageError } from "./core/errors.js";
export type { Step, StepConfig } from "./core/step.js";

export { SlurmError, type SlurmFailure } from "./runtime/slurm/failure.js";
export type { TaskStatus } from "./runtime/slurm/tracker.js";
export type { PlannedScript, SlurmJobs, SlurmOptions, SlurmOutcome } from "./runtime/slurm/workflow.js";

export { compress } from "./tree/compress.js";
export { treeDepth } from "./tree/metrics.js";
export { normalizeToken, splitSubtokens, type Normalization } from "./tree/normalization.js";
export { pathContexts, type PathContext, type PathContextOptions } from "./tree/path-contexts.js";
export { LineIndex, type Position, type Range } from "./tree/positions.js";
export { EMPTY_TOKEN, MASK_TOKEN, type Tree, type TreeNode } from "./tree/tree.js";

export { findDoc } from "./languages/find-doc.js";
export type { Mask } from "./parsers/name-uses.js";
export type { ParseResult, Parser, SyntaxProblem } from "./parsers/parser.js";
export { listParsers, openParser, type ParserPair } from "./languages/parsers.js";
export { splitFunctions, type Enclosing, type FunctionInfo, type Parameter } from "./parsers/splitter.js";

export { exportDataset, type ExportResult } from "./dataset/export/export-dataset.js";
export type { ExportOptions } from "./dataset/export/options.js";
export { manifestSchema, metadataSchema } from "./dataset/json-schemas.js";
export type { Counts, Manifest } from "./dataset/manifest.js";
export type { Metadata, MetadataLine, Skipped } from "./dataset/metadata.js";
export { openDataset, type Dataset, type DatasetPart } from "./dataset/open-dataset.js";
export { storedToken, type Holdout, type Sample } from "./dataset/sample.js";
export type { StorageOutput, WorkFile } from "./dataset/storage-output.js";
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

export { configSchema } from "./mine/settings/json-schema.js";
export type { Override } from "./config/overrides.js";
export { loadConfig } from "./mine/settings/load.js";
export type { Input, TableInput } from "./inputs/input.js";
export type { Config, ConfigInput, Settings, SettingsInput } from "./mine/settings/types.js";
export { defineFilter, defineFunctionFilter, type Filter, type FunctionSample } from "./mine/filters/filter.js";
export { defineLabel, type Label, type LabelResult, type Subject } from "./mine/labels/label.js";
export type { MineOptions, Progress } from "./mine/corpus-miner.js";
export { mine, type MineResult } from "./mine/mine.js";
export type { RunOptions, Stage } from "./mine/resume/begin-run.js";
export { merge, type MergeOptions, type MergeResult } from "./mine/shards/merge.js";
export { mineShard, type ShardResult } from "./mine/shards/mine-shard.js";
export type { Shard } from "./mine/shards/shard.js";
export { mineOnSlurm, type MineOnSlurmOptions, type SlurmMineResult } from "./mine/slurm/mine-on-slurm.js";
export { show, type ShowOptions, type Shown } from "./mine/show.js";

export { scoreClasses, type ClassScores } from "./metrics/classification.js";
export { labelText } from "./metrics/label-text.js";
export type { Metric, Reference } from "./metrics/metric.js";
export { findMetric } from "./metrics/registry.js";
export { bleuCeiling, type Ceiling } from "./metrics/ceiling/ceiling.js";
export type { PairColumns } from "./inputs/input.js";

export { backendChoices, backendNames, openBackend } from "./models/backends/registry.js";
export type { Backend, BackendName, BackendOptions } from "./models/backends/registry.js";
export { setup, type SetupOptions } from "./models/setup.js";
export type { TrainingConfig, TrainingInput } from "./models/config.js";
export type { Candidate } from "./models/heads/head.js";
export type {
  Attended,
  Model,
  ModelInput,
  ModelTask,
  Prediction,
  PredictOptions,
  TextPair,
  Unseen,
  WeighedLine,
} from "./models/model.js";
export type { Verdict } from "./models/verdict.js";
export type { ModelCard } from "./models/saved/model-files.js";
export { loadModel, type LoadOptions, type ModelCommand } from "./models/load-model.js";
export type { SavedModel } from "./models/saved/saved-model.js";
export type { EpochRecord, TrainingProgress, TrainingStart } from "./models/training/events.js";
export { train, type TrainOptions, type TrainResult } from "./models/training/train.js";

export { bootstrapWins, type BootstrapOptions } from "./metrics/statistics/bootstrap.js";
export { tTest, type TTest, type TTestKind } from "./metrics/statistics/t-test.js";
export type { StudyReport } from "./study/report/types.js";
export { compare } from "./study/compare.js";
export type { CompareOptions, StepEvent, TrainingEstimate } from "./study/events.js";
export { compareOnSlurm, type CompareOnSlurmOptions } from "./study/slurm/compare-on-slurm.js";
export { loadStudy } from "./study/resolve-study.js";
export type { Study, StudyInput } from "./study/study.js";

export { audit, type Audit, type AuditOptions } from "./audit/audit.js";
export type { AuditedSample, AuditReport } from "./audit/report/types.js";
export type { Comparison, RunScores, Spread } from "./evaluate/score/figures.js";
export { score, type ScoreOptions, type ScoreResult } from "./evaluate/score/score.js";
export { embed, type Embedded, type EmbedOptions } from "./evaluate/embed.js";
export { evaluate } from "./evaluate/evaluate.js";
export type { EvaluateOptions, Evaluation, SamplePrediction } from "./evaluate/evaluation.js";
export type { GroupScores } from "./evaluate/groups.js";
export { predict, type SourcePrediction } from "./evaluate/predict.js";
export type { DataOptions, DataReport, SourceOptions } from "./evaluate/example.js";
export { writeVectors } from "./evaluate/vector-files.js";

export { CommandModel, type CommandOptions } from "./models/command-model.js";
export { attack, type AttackOptions } from "./probe/attack/attack.js";
export { reduce, type ReduceOptions } from "./probe/reduce/reduce.js";
export {
  evaluateTransformed,
  type TransformedEvaluation,
  type TransformedOptions,
} from "./probe/transform/evaluate-transformed.js";
export { transform, type TransformOptions, type TransformResult } from "./probe/transform/transform.js";
export type { AttackedSample, AttackReport, ReduceReport, Reduction } from "./probe/report/types.js";
export { programGraph, type ProgramGraphOptions } from "./mine/graphs/program-graph.js";
export type { EdgeKind, GraphOptions, ProgramGraph } from "./dataset/graph.js";
