import { startThreadsEarly } from "../mine/threads.js";

// A worker takes about as long to start as the rest of the CLI takes to load, so the two overlap.
if (process.argv[2] === "mine") startThreadsEarly();
await import("./main.js");
