#!/usr/bin/env node
import { existsSync } from "node:fs";

const cli = new URL("../dist/cli.js", import.meta.url);

// An install from git with --ignore-scripts brings the sources alone.
if (!existsSync(cli)) await import("../scripts/bundle.js");
await import(cli.href);
