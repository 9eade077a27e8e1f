import { findNamed } from "../../core/names.js";
import type { StepConfig } from "../../core/step.js";
import type { SampleForm, Storage } from "../storage.js";
import { code2seq } from "./code2seq.js";
import { code2vec } from "./code2vec.js";
import { csvAst } from "./csv-ast.js";
import { dotAst } from "./dot-ast.js";
import { graph, parquetGraph } from "./graph.js";
import { jsonAst } from "./json-ast.js";
import { parquet } from "./parquet.js";
import { tokens } from "./tokens.js";

export const storages: readonly Storage[] = [
  code2seq,
  code2vec,
  jsonAst,
  csvAst,
  dotAst,
  tokens,
  parquet,
  graph,
  parquetGraph,
];

/** Undefined for a plugin's storage. */
export function formOf({ name }: StepConfig): SampleForm | undefined {
  return findNamed(name, storages)?.form;
}

/** The names of the built-in storages that pass a test. */
export function storagesWhere(test: (storage: Storage) => boolean | undefined): string[] {
  return storages.filter(test).map(({ name }) => name);
}

/** The storages that keep each sample's `code` in a dataset of this format, the best first. */
export function codeStorages(formatVersion: number): string[] {
  return storagesWhere(({ codeSinceFormat = Infinity }) => codeSinceFormat <= formatVersion);
}
