import type { Architecture } from "./architecture.js";
import { code2seq } from "./code2seq/code2seq.js";
import { code2vec } from "./code2vec/code2vec.js";
import { treelstm } from "./treelstm/treelstm.js";

export const architectures: readonly Architecture[] = [code2seq, treelstm, code2vec];
