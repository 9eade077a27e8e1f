// Prints what `openDataset` makes of each request on standard input, for the tests to compare with.
import { json } from "node:stream/consumers";
import { openDataset } from "../../dist/index.js";

async function answer({ folder, verify, ...part }) {
  try {
    const dataset = openDataset(folder);
    if (verify) await dataset.verify();
    const samples = [];
    for await (const sample of dataset.samples(part)) samples.push(sample);
    return samples;
  } catch (error) {
    return error.message;
  }
}

const answers = [];
for (const request of await json(process.stdin)) answers.push(await answer(request));
console.log(JSON.stringify(answers));
