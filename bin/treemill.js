#!/usr/bin/env node
import { existsSync } from "node:fs";

const cli = new URL("../dist/cli.js", import.meta.url);

if (existsSync(cli)) await import(cli.href);
else {
  console.error(
    "treemill is not built. In a clone, run `npm start`. An install from git is built by its `prepare` script, so " +
      "repeat it without --ignore-scripts, or install the tarball that `npm pack` makes in a clone.",
  );
  process.exitCode = 1;
}
