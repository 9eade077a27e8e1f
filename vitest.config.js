import { defineConfig } from "vitest/config";

// These install packages or start other toolchains.
const slow = ["test/**/*.slow.test.ts"];

export default defineConfig({
  test: {
    projects: [
      { test: { name: "quick", include: ["test/**/*.test.ts"], exclude: slow, testTimeout: 120_000 } },
      { test: { name: "slow", include: slow, testTimeout: 600_000, hookTimeout: 600_000 } },
    ],
  },
});
