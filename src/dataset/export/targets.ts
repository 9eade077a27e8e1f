import { embeddingsForTrees, jetbrainsCode2seq } from "./jetbrains.js";
import { code2seq, code2vec } from "./original.js";

export const exportTargets = [code2seq, code2vec, jetbrainsCode2seq, embeddingsForTrees];
