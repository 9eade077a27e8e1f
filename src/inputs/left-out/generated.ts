// A generator signs its output in a comment above the code. Only that head is read, since the same words further down
// describe one method, or are a string in the generator itself.
import type { MachineSigns } from "../../languages/language.js";

const HEAD_CHARACTERS = 6000;

const COMMENT = String.raw`/\*[^]*?(?:\*/|$)|"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)|=begin[^]*?(?:=end|$)|(?://|#).*`;
const OPENING = String.raw`<\?php|["']use strict["'];?`;
const PREAMBLE = String.raw`(?:package|import|using|from|require|namespace)\b.*`;
const HEAD_PART = new RegExp(String.raw`\s*(?:(${COMMENT}|${OPENING})|${PREAMBLE})`, "gy");

const HOW = String.raw`(?:auto(?:matically)?|machine|mechanically|programmatically)[- ]?`;
const SUBJECT = String.raw`(?:this|the following) (?:\S+ )?(?:file|code)(?: is| was| has been)?`;
/** Each is enough alone. */
const SIGNATURES = [
  /^(?:this file is )?@generated\b(?! NOT)/im,
  /<auto-?generated/i,
  new RegExp(String.raw`(?:^|[:.-] )${SUBJECT} (?:${HOW})?generated\b`, "im"),
  new RegExp(String.raw`^this is an? (?:${HOW})?generated (?:\S+ )?file\b`, "im"),
];
/** These name no subject, so they count only above the imports. Below them, a class's documentation may quote one. */
const BARE_SIGNATURES = [
  new RegExp(String.raw`^(?:code |file )?${HOW}generated(?: (?:by|from|with|using|code|file)\b|\W*$)`, "im"),
  // With a capital, so that it starts a sentence and does not continue one.
  /^(?:Code g|G)enerated (?:automatically )?(?:[Bb]y|from)\b/m,
  /^A (?:Bison parser, made|lexical scanner generated) by\b/m,
];
const GENERATED = /(?:\b|auto)generated\b/i;
const KEEP_OFF = /\b(?:do not|don't|should not be|must not be) (?:\w+ )?(?:edit|modif)/i;
/** A generator gave the file its first form, and people have kept it since. */
const ADOPTED =
  /\b(?:originally|initially|feel free|safe to edit|(?:then|been|later) (?:\w+ )?(?:edited|modified|adapted))\b/i;

export function whyGenerated(text: string, { annotation, whyCompiled }: MachineSigns): string | undefined {
  const head = text.slice(0, HEAD_CHARACTERS);
  if (/generated|bison/i.test(head)) {
    const signature = signatureOf(head) ?? annotation?.exec(annotationsAtTop(head))?.[0];
    if (signature) return `its head says ${JSON.stringify(signature.slice(0, 100))}`;
  }
  return whyCompiled?.(head, text);
}

function signatureOf(head: string): string | undefined {
  const parts = Array.from(head.matchAll(HEAD_PART), ([whole, comment]) => (comment ? whole : "\n"));
  const aboveImports = parts.slice(0, [...parts, "\n"].indexOf("\n"));
  return signatureIn(aboveImports, BARE_SIGNATURES) ?? signatureIn(parts, SIGNATURES);
}

/** What lies between the head's comments and imports and the first declaration. */
function annotationsAtTop(head: string): string {
  return head.replace(HEAD_PART, "").trimStart().split(/^\w/m, 1)[0];
}

function signatureIn(comments: readonly string[], signatures: readonly RegExp[]): string | undefined {
  const withoutMarks = comments.join("").replace(/^[ \t/*#!"'=-]+/gm, "");
  for (const paragraph of withoutMarks.split(/\n\s*\n/)) {
    const found =
      signatures.map((pattern) => pattern.exec(paragraph)).find(Boolean) ??
      (KEEP_OFF.test(paragraph) ? GENERATED.exec(paragraph) : null);
    if (!found || ADOPTED.test(paragraph)) continue;
    const from = paragraph.lastIndexOf("\n", found.index) + 1;
    return paragraph
      .slice(from)
      .split("\n", 1)[0]
      .replace(/[\s*/"-]+$/, "");
  }
  return undefined;
}
