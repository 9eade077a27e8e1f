import * as tf from "@tensorflow/tfjs-core";
import { activate } from "./engine.js";
import { registerWasmKernels } from "./wasm-kernels.js";

let loading: Promise<void> | undefined;

/** Returns a description of the runtime. */
export async function openWasm(): Promise<string> {
  await (loading ??= load());
  await activate("wasm");
  return `WebAssembly${(await tf.env().getAsync("WASM_HAS_SIMD_SUPPORT")) ? " with SIMD" : ""}, one CPU core`;
}

async function load(): Promise<void> {
  await import("@tensorflow/tfjs-backend-wasm");
  registerWasmKernels();
  // Emscripten adds handlers that throw again, which would turn the exit status of any crash into 7.
  const emitter: NodeJS.EventEmitter = process;
  const events = ["uncaughtException", "unhandledRejection"];
  const before = new Set(events.flatMap((event) => emitter.listeners(event)));
  await activate("wasm");
  for (const event of events) {
    for (const listener of emitter.listeners(event)) {
      if (!before.has(listener)) emitter.off(event, listener as () => void);
    }
  }
}
