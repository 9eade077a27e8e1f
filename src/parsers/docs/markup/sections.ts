import type { Markup } from "./formats.js";

// Tags whose text is the description, or more of it.
const DESCRIBING_TAG = /^[@\\](?:brief|short|summary|desc|description|details|remarks?)\b:?/;
// These take no text, so what follows them is not theirs.
const BARE_TAG = /^@(?:internal|private|protected|public|override|static|async)$/;
// In a comment of one line, these follow the description.
const LATE_TAG = / (?=[@\\](?:t?param|returns?|throws|exception|see|since|deprecated|author|internal)\b)/g;
// A rule, perhaps with the title of a part of the file set in it.
const RULE = /^[-=~^*#_+/]{3,}$|^([-=*#/])\1{3}.*\1{4}$/;
const UNDERLINE = /^(?:-{3,}|={3,}|~{3,})$/;
const BULLET = /^(?:[-*+•]|\d{1,2}[.)]) +/;
const SECTION_TITLE =
  /^(?:Synopsis|Usage|Args|Arguments|Parameters|Returns|Yields|Raises|Examples?|Notes|See Also|Safety|Panics|Errors)$/i;
const DESCRIBING_TITLE = /^(?:Description|Summary|Overview):?$/i;

/** The lines that describe the function: no tag, section, heading or example. An empty line ends each paragraph. */
export function describingLines(text: string, markup: Markup): string[] {
  const hasTags = markup.section?.test("@param");
  const lines = (hasTags ? text.replace(LATE_TAG, "\n") : text).split("\n");
  const kept: string[] = [];
  let hasProse = false;
  let isSkipping = false;
  let isInExample = false;
  let isUnderHeading = false;
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at].trim();
    const indent = lines[at].search(/\S/);
    const previous = lines[at - 1]?.trim() ?? "";
    if (line === "" || RULE.test(line) || BARE_TAG.test(line)) {
      kept.push("");
      continue;
    }
    if (DESCRIBING_TAG.test(line)) {
      kept.push("", line.replace(DESCRIBING_TAG, ""));
      isSkipping = isInExample = false;
      hasProse = true;
      continue;
    }
    if (markup.resumes && previous === "" && indent === 0) isSkipping = false;
    isSkipping ||= markup.section?.test(line) ?? false;
    if (isSkipping) continue;

    const title = headingText(line, previous, lines[at + 1]?.trim() ?? "", markup);
    if (DESCRIBING_TITLE.test(title ?? line) && previous === "") {
      isUnderHeading = false;
      continue;
    }
    isUnderHeading ||= title !== undefined && (hasProse || SECTION_TITLE.test(title));
    if (isUnderHeading) continue;
    const isIndented = hasProse && indent >= (markup.codeIndent ?? Infinity);
    isInExample = isIndented && (isInExample || ((previous === "" || previous.endsWith(":")) && !BULLET.test(line)));
    if (isInExample) continue;

    // A line of a sentence may start with a dash or a number too.
    const isItem = BULLET.test(line) && (/(?:^|[.:])$/.test(previous) || BULLET.test(previous) || indent > 0);
    if (title !== undefined) kept.push(title, "");
    else if (isItem) kept.push("", line.replace(BULLET, ""));
    else kept.push(line);
    hasProse = true;
  }
  return kept;
}

function headingText(line: string, previous: string, next: string, { heading }: Markup): string | undefined {
  if (heading?.test(line)) return line.replace(heading, "");
  // A rule that closes a banner is mostly much longer than the line above it.
  return previous === "" && UNDERLINE.test(next) && next.length <= line.length + 2 ? line : undefined;
}
