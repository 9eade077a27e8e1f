// TensorFlow.js is slow to load, so the code that needs it is imported only when a network is trained or opened.
import type { Architecture } from "./architecture.js";
import { openBackend } from "./backends/registry.js";
import type { ModelKind } from "./model-kind.js";
import { fixedRandom, readNetworkSpec } from "./network-spec.js";
import type { Predictor } from "./predictor.js";
import { MODEL_FILES, readWeights } from "./saved/model-files.js";

const { vocabularies, fingerprints, weights, checkpoint, log, curves } = MODEL_FILES;
const DECODER_KEYS = ["labelEmbeddingSize", "decoderDropout", "maxLabelWords", "beam", "lengthPower"];

/** Every network is trained and opened in the same way. */
export function networkKind(architecture: Architecture): ModelKind {
  return {
    ...architecture,
    classifies: true,
    needsValidation: true,
    files: [vocabularies, fingerprints, weights, checkpoint, log, curves],
    unusedKeys: ({ task }) => ({ [task]: task === "classification" ? DECODER_KEYS : ["classWeights"] }),
    train: async (run) => (await import("./training/train-network.js")).trainNetwork(architecture, run),
    async open(folder, card, options) {
      const spec = await readNetworkSpec(architecture, folder, card);
      const { values, notes } = await readWeights(folder, spec.weights);
      const backend = await openBackend(options.backend, options);
      const { Network } = await import("./network.js");
      const network = new Network(spec, values);
      const predictor: Predictor = {
        classes: spec.classes,
        hasBeam: spec.hasDecoder,
        hasAttention: true,
        run: (samples, request) => network.run(spec.batch(samples, fixedRandom), request),
        countUnseen: (sample, unseen) => spec.countUnseen(sample, unseen),
        canGive: (label) => spec.canGive(label),
        dispose: () => network.dispose(),
      };
      return { predictor, notes, backend };
    },
  };
}
