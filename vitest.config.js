import { defineConfig } from "vitest/config";

// These install packages or start other toolchains.
const slow = ["test/**/*.slow.test.ts"];

// So that `auto` takes the same backend on every machine.
process.env.TREEMILL_GPU = "none";

export default defineConfig({
  test: {
    // The default leaves a core free, which on two cores runs one file at a time.
    maxWorkers: "100%",
    projects: [
      // Loading src anew for each file would take a third of the time.
      { test: { name: "quick", isolate: false, include: ["test/**/*.test.ts"], exclude: slow, testTimeout: 120_000 } },
      { test: { name: "slow", include: slow, testTimeout: 600_000, hookTimeout: 600_000 } },
    ],
  },
});
