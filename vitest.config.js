import { defineConfig } from "vitest/config";
import { BaseSequencer } from "vitest/node";

// So that `auto` takes the same backend on every machine.
process.env.TREEMILL_GPU = "none";

// These download with npm.
const install = ["test/install.slow.test.ts", "test/models/backends-setup.slow.test.ts"];
// These load libtensorflow or Dawn, which a process cannot unload.
const backends = ["test/models/{backends*,tensorflow*,threads,webgpu}.slow.test.ts", "test/cli/doctor.slow.test.ts"];
// These start many processes, or other toolchains.
const slow = ["test/**/*.slow.test.ts"];

const patient = { testTimeout: 600_000, hookTimeout: 600_000 };
// Where this names a file, each Node process parses its certificates at start, which can take 0.1 s.
const offline = { env: { NODE_EXTRA_CA_CERTS: "" } };
// Loading src anew for each file would take a second or two.
const shared = { isolate: false, ...offline };

// The longest files come first, so that no core idles at the end.
const projects = [
  { name: "install", include: install, ...patient },
  { name: "backends", include: backends, exclude: install, ...patient, ...offline },
  { name: "slow", include: slow, exclude: [...install, ...backends], ...patient, ...shared },
  { name: "quick", include: ["test/**/*.test.ts"], exclude: slow, testTimeout: 120_000, ...shared },
];

/** Vitest would order the projects by name. */
class InListedOrder extends BaseSequencer {
  async sort(files) {
    const sorted = await super.sort(files);
    return projects.flatMap(({ name }) => sorted.filter(({ project }) => project.name === name));
  }
}

export default defineConfig({
  test: {
    // The default leaves a core free, which on two cores runs one file at a time.
    maxWorkers: "100%",
    sequence: { sequencer: InListedOrder },
    projects: projects.map((test) => ({ test })),
  },
});
