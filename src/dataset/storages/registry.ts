import type { Storage } from "../storage.js";
import { code2seq } from "./code2seq.js";
import { code2vec } from "./code2vec.js";
import { csvAst } from "./csv-ast.js";
import { dotAst } from "./dot-ast.js";
import { jsonAst } from "./json-ast.js";
import { parquet } from "./parquet.js";
import { tokens } from "./tokens.js";

export const storages: readonly Storage[] = [code2seq, code2vec, jsonAst, csvAst, dotAst, tokens, parquet];
