import * as tf from "@tensorflow/tfjs-core";
import { TreemillError } from "../../core/errors.js";

// The cache's packages bring their own tfjs-core, which joins our engine. Outside this mode it warns of all that it
// registers a second time.
tf.enableProdMode();

/** Has ops run on a backend, by the name that TensorFlow.js knows it by. */
export async function activate(engineName: string): Promise<void> {
  if (!(await tf.setBackend(engineName))) throw new TreemillError("TensorFlow.js could not start it.");
}

/** Puts a kernel in front of a backend's own, which it may call. */
export function wrapKernel(
  backendName: string,
  kernelName: string,
  wrap: (stock: tf.KernelFunc) => tf.KernelFunc,
): void {
  const stock = tf.getKernel(kernelName, backendName);
  tf.unregisterKernel(kernelName, backendName);
  tf.registerKernel({ ...stock, kernelFunc: wrap(stock.kernelFunc) });
}
