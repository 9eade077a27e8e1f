// Only a command that trains or opens a network loads the code for it.
import type { Architecture } from "./architecture.js";
import { openBackend } from "./backends/registry.js";
import type { ModelKind } from "./model-kind.js";
import { answerTasks } from "./model.js";
import { readNetworkSpec } from "./network-spec.js";
import { MODEL_FILES, readWeights } from "./saved/model-files.js";

const { vocabularies, fingerprints, weights, checkpoint, log, curves } = MODEL_FILES;
const DECODER_KEYS = [
  "labelEmbeddingSize",
  "decoderDropout",
  "maxLabelWords",
  "copy",
  "repeatWords",
  "beam",
  "lengthPower",
];

/** Every network is trained and opened in the same way. */
export function networkKind(architecture: Architecture): ModelKind {
  return {
    ...architecture,
    tasks: answerTasks,
    needsValidation: true,
    files: [vocabularies, fingerprints, weights, checkpoint, log, curves],
    unusedKeys: ({ task }) => ({ [task]: task === "classification" ? DECODER_KEYS : ["classWeights"] }),
    train: async (run) => (await import("./training/train-network.js")).trainNetwork(architecture, run),
    async open(folder, card, options) {
      const spec = await readNetworkSpec(architecture, folder, card);
      const { values, notes } = await readWeights(folder, spec.weights);
      const backend = await openBackend(options.backend, options);
      const { NetworkPredictor } = await import("./network-predictor.js");
      return { predictor: new NetworkPredictor(spec, { backend: backend.name, weights: values }), notes, backend };
    },
  };
}
