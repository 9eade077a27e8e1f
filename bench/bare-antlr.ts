import { generate } from "../src/parsers/antlr/generate.js";
import { antlr as java } from "../src/languages/java/antlr.js";
import { openRecognizer } from "../src/parsers/antlr/definition.js";

/** Parses Java as the antlr parser does, SLL and then LL, and does nothing with the tree. It throws on a syntax error. */
export async function openBareParse(): Promise<(text: string) => void> {
  await generate(java.files);
  const recognizer = await openRecognizer(java);
  return (text) => void recognizer.recognize(text);
}
