import { readFileSync } from "node:fs";
import { join } from "node:path";
import { compare, openDataset } from "../../src/index.js";
import { classesIn, quick, sources } from "../models/corpus.js";
import { collect, folder } from "../support.js";

export const compressed = { name: "tree_sitter", compressBeforeSaving: true, as: "compressed" };

/** It lacks the corpus's setters. */
export const picky = { name: "tree_sitter", as: "picky", filters: [{ name: "by label", exclude: ["set*"] }] };

export function quickModel(name, options = {}) {
  const { model, ...config } = quick(name, { epochs: 1, ...options });
  return { name: model, ...config };
}

/** Parsers are ranked only by models that clearly beat a constant. This model does, on these sources. */
export const learner = quickModel("treelstm", {
  epochs: 30,
  learningRate: 0.01,
  patience: null,
  dropout: 0,
  decoderDropout: 0,
});
export const learnable = { ...sources, ...classesIn("test/d") };

/** A corpus and an output folder. Each `run` is a call of `compare` on them, and tells which steps were done. */
export function workbench(files = sources) {
  const [inputDir, outputDir] = [folder(files), join(folder(), "study")];
  return {
    inputDir,
    outputDir,
    read: (...path) => readFileSync(join(outputDir, ...path), "utf8"),
    async ids(parser, holdout) {
      const dataset = openDataset(join(outputDir, "datasets", parser));
      const samples = await collect(dataset.samples({ holdout, storage: dataset.manifest.storages[0].config.name }));
      return samples.map(({ metadata }) => metadata.id);
    },
    async run(study, options = {}) {
      const [done, notices] = [[], []];
      const onStep = (event) => {
        const { step, parser, model, seed, state } = event;
        if (state === "started") done.push([step, parser, model, seed].filter((part) => part !== undefined).join(" "));
        options.onStep?.(event);
      };
      const onNotice = (notice) => notices.push(notice);
      const report = await compare(
        { ...(study.input ? {} : { inputDir }), outputDir, numOfThreads: 1, ...study },
        { ...options, onStep, onNotice },
      );
      return { report, done, notices };
    },
  };
}
