import { readFileSync } from "node:fs";
import { join } from "node:path";
import { compare, openDataset } from "../../src/index.js";
import { quick, sources } from "../models/corpus.js";
import { collect, folder } from "../support.js";

export const compressed = { name: "tree_sitter", compressBeforeSaving: true, as: "compressed" };

/** It lacks the corpus's setters. */
export const picky = { name: "tree_sitter", as: "picky", filters: [{ name: "by label", exclude: ["set*"] }] };

export function quickModel(name, options = {}) {
  const { model, ...config } = quick(name, { epochs: 1, ...options });
  return { name: model, ...config };
}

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
