import { workerData } from "piscina";
import { findNamed } from "../../core/names.js";
import type { Architecture } from "../architecture.js";
import { NetworkSpec } from "../network-spec.js";
import { architectures } from "../registry.js";
import type { WorkerSetup } from "./network-pool.js";
import { tasksOf } from "./tasks.js";

const { network, shared } = workerData as WorkerSetup;
const spec = new NetworkSpec(findNamed(network.config.name, architectures) as Architecture, network);

// eslint-disable-next-line @typescript-eslint/unbound-method -- none uses `this`
export const { pack, differentiate, update, run } = tasksOf(spec, shared);
export default pack;
