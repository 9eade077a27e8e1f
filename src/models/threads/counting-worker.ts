import { workerData } from "piscina";
import { findNamed } from "../../core/names.js";
import type { Architecture } from "../architecture.js";
import { architectures } from "../registry.js";
import { networkWords, type CountingSetup } from "../training/network-words.js";
import { openSamples } from "../training/sample-file.js";
import { tallyOf, type Tally } from "../training/word-counts.js";

const { config, file } = workerData as CountingSetup;
const wordsOf = networkWords(findNamed(config.name, architectures) as Architecture, config);
// Its descriptor closes with the thread.
const reader = await openSamples(file);

export default (lines: Int32Array): Tally => tallyOf(reader, lines, wordsOf);
