import * as tf from "@tensorflow/tfjs-core";
import { TreemillError } from "../../../core/errors.js";

// A backend in the cache brings its own copy of tfjs-core, which shares our engine. Outside production mode, that copy
// warns about everything that it registers a second time.
tf.enableProdMode();

/** Selects a backend by its name in TensorFlow.js. */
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
