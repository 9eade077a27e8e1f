import { findNamed } from "../core/names.js";
import type { StepConfig } from "../core/step.js";
import { FORMAT_VERSION } from "../dataset/manifest.js";
import { codeStorages } from "../dataset/storages/registry.js";
import type { Architecture } from "./architecture.js";
import { code2seq } from "./code2seq/code2seq.js";
import { code2vec } from "./code2vec/code2vec.js";
import { ggnn } from "./ggnn/ggnn.js";
import { huggingface } from "./huggingface/huggingface.js";
import type { ModelKind, ModelStep } from "./model-kind.js";
import { networkKind } from "./network-kind.js";
import { retrieval } from "./retrieval/retrieval.js";
import { attendgru, seq2seq } from "./sequences/models.js";
import { transformer } from "./transformer/transformer.js";
import { treelstm } from "./treelstm/treelstm.js";

export const architectures: readonly Architecture[] = [
  transformer,
  code2seq,
  treelstm,
  code2vec,
  seq2seq,
  attendgru,
  ggnn,
];

/** The best first. Where no model is named, `train` takes the first that reads one of the data's storages. */
export const preferredModels: readonly ModelStep[] = [transformer, code2seq, code2vec, ggnn];

export const modelKinds: readonly ModelKind[] = [...architectures.map(networkKind), retrieval, huggingface];

/** Of a checked config. */
export function kindOf({ name }: StepConfig): ModelKind {
  return findNamed(name, modelKinds) as ModelKind;
}

/** As `--model` takes it. */
export function fullName(config: StepConfig): string {
  const { argument } = kindOf(config);
  return argument ? `${config.name}:${String(config[argument])}` : config.name;
}

/** Only a network does. */
export function usesBackend({ name }: StepConfig): boolean {
  return findNamed(name, architectures) !== undefined;
}

/** Whether all that a model with this config needs of a sample is its `code` and its label. */
export function readsCode(config: StepConfig): boolean {
  return config.reverse === true || kindOf(config).readsCode === true;
}

/** The storages that a model with this config can train on, the best first. */
export function storagesOf(config: StepConfig, formatVersion = FORMAT_VERSION): readonly string[] {
  return readsCode(config) ? codeStorages(formatVersion) : kindOf(config).storages;
}
