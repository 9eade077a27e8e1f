/*
 * Each filter takes one kind of markup out of a text. All take linear time: what a pattern repeats cannot hold that
 * pattern's own opening, so a failed attempt never covers the ground of the next, or else it has a fixed bound.
 */

export type MarkupFilter = (text: string) => string;

export const PARAGRAPH_BREAK = "\n\n";

/** Removes from `opening` to the next match of `closing`, or to the end. Both patterns must be global. */
export function without(opening: RegExp, closing: RegExp): MarkupFilter {
  return (text) => {
    let kept = "";
    let from = 0;
    for (;;) {
      opening.lastIndex = from;
      const opened = opening.exec(text);
      if (!opened) return kept + text.slice(from);
      kept += text.slice(from, opened.index) + PARAGRAPH_BREAK;
      closing.lastIndex = opening.lastIndex;
      from = closing.test(text) ? closing.lastIndex : text.length;
    }
  };
}

export const fencedCode = without(/^ *(?:```[^`\n]*|~~~\w*)$/gm, /^ *(?:```|~~~).*/gm);

/** Markdown's code spans, and reST's literals and roles. */
export const backticks: MarkupFilter = (text) =>
  text.replace(/(:[a-z]{1,12}(?::[a-z]{1,12})?:)?(``?)([^`\n]+(?:\n[^`\n]+)?)\2(__?\b)?/g, (...match: string[]) => {
    const [, role, , content, link] = match;
    if (!role && !link) return protect(content);
    const title = /^[^<]+(?=\s<[^<]*>$)/.exec(content)?.[0] ?? content;
    return protect(
      title.startsWith("~") ? title.slice(title.lastIndexOf(".") + 1).replace(/^~/, "") : title.replace(/^[!.]/, ""),
    );
  });

export const markdownLinks: MarkupFilter = (text) =>
  text
    .replace(/!\[[^[\]]*\]\([^()[\s]*\)/g, "")
    .replace(/(?<![\p{L}\d_\]])\[([^[\]]+)\](?:\((?:[^()[\s]|\([^()[\s]*\))*\)|\[[^[\]]*\])/gu, "$1")
    .replace(/<(https?:[^<>\s]+)>/g, "$1");

/** A link to a declaration, such as `[Reader.Read]`. An index or an interval is left alone. */
export const nameLinks: MarkupFilter = (text) =>
  text.replace(/(?<![\p{L}\d_\]])\[(\*?[\p{L}\ufdd0-\ufdef][\p{L}\d_.:/!()\ufdd0-\ufdef]*)\](?![\p{L}\d])/gu, "$1");

/** Removes `*` and `_` around words. `a * b`, `*args, **kwargs` and `__init__` stay. */
export const emphasis: MarkupFilter = (text) =>
  text
    .replace(/(?<![\w*])(\*\*?)(?=[^\s*,])([^*]+)(?<=[^\s,(])\1(?![\w*])/g, "$2")
    .replace(/(?<!\w)_(?=\p{L})([^_]+)(?<=\S)_(?!\w)/gu, "$1");

export const rdocInline: MarkupFilter = (text) =>
  text
    .replace(/(?<![\w+])\+([^\s+]+)\+(?![\w+])/g, (_, code: string) => protect(code))
    .replace(/\{([^{}]+)\}\[[^[\]{\s]+\]/g, "$1")
    .replace(/(?<!\w)\{([A-Z#:][\w#:.?!=]*)\}/g, (_, name: string) => protect(name))
    .replace(/(?<!\S)\\(?=[A-Z#])|:(?:nodoc|doc|stopdoc|startdoc|notnew):/g, "");

export const doxygenInline: MarkupFilter = (text) =>
  text
    .replace(/(?<!\w)[@\\](?:[abcep]|em|ref|link)\s+|(?<!\w)[@\\](?:endlink\b|n$|f[$[\]])/gm, "")
    .replace(/(?<!\w)[@\\](?:li|arg)\b/g, PARAGRAPH_BREAK)
    .replace(/\\([@&$#<>%])/g, (_, mark: string) => protect(mark));

/** Javadoc's and JSDoc's `{@tag ...}`, which may hold braces and other tags. */
export const inlineTags: MarkupFilter = (text) => {
  if (!text.includes("{@")) return text;
  const open: { tag: string; before: string; braces: number }[] = [];
  let current = "";
  const close = (): void => {
    const { tag, before } = open.pop() as (typeof open)[number];
    current = before + spellTag(tag, current.trim());
  };
  for (const piece of text.split(/(\{@\w+|[{}])/)) {
    const inner = open.at(-1);
    // No real tag lies deeper, and each level reads its content again.
    const mayOpen = !inner || (open.length < 4 && !CODE_TAGS.includes(inner.tag));
    if (piece.startsWith("{@") && mayOpen) {
      open.push({ tag: piece.slice(2).toLowerCase(), before: current, braces: 0 });
      current = "";
    } else if (piece === "}" && inner?.braces === 0) {
      close();
    } else {
      if (inner) inner.braces += piece.startsWith("{") ? 1 : piece === "}" ? -1 : 0;
      current += piece;
    }
  }
  while (open.length > 0) close();
  return current;
};

const CODE_TAGS = ["code", "literal", "snippet"];

function spellTag(tag: string, content: string): string {
  if (tag === "snippet") return PARAGRAPH_BREAK;
  if (CODE_TAGS.includes(tag)) return protect(content);
  if (tag === "inheritdoc" || tag === "docroot") return "";
  if (tag === "return") return `Returns ${content}${content.endsWith(".") ? "" : "."}`;
  if (tag === "index") return /^"([^"]*)"|^\S*/.exec(content)?.[0].replaceAll('"', "") ?? "";
  if (!/^(?:link|see$|value$)/.test(tag)) return content;
  // A reference may have spaces in its parentheses. What follows it is shown in its place.
  const [whole, reference] = /^([^\s(|]*(?:\([^)]*\))?)[\s|]*/.exec(content) as RegExpExecArray;
  const name = reference.includes("://") ? reference : reference.replace(/^#/, "").replace("#", ".");
  return content.slice(whole.length) || protect(name);
}

/** C#'s elements that stand for a name, such as `<see cref="T:List{T}"/>`. */
export const xmlReferences: MarkupFilter = (text) =>
  text.replace(/<(?:see|(?:type)?paramref)\s+\w+\s*=\s*["']([^"'<>]*)["']\s*(?:\/>|><\/\w+>)/g, (_, name: string) =>
    protect(name.replace(/^[A-Z!]:/, "").replace(/[{}]/g, (brace) => (brace === "{" ? "<" : ">"))),
  );

const TAG = /<(\/?)([a-zA-Z][a-zA-Z\d]*)(\s[^<>]*|\/)?>/g;
const BLOCK_ELEMENT = /^(?:p|[uod]l|li|d[dt]|h[1-6r]|div|table|tr|blockquote|para|summary|remarks|list|item)$/;
const SPACING_ELEMENT = /^(?:br|t[dh]|term|description)$/;
const OFTEN_UNCLOSED = /^(?:p|[bh]r|li|d[dt]|t[rdh]|code|tt|em|summary|remarks|para|inheritdoc|BR|HR|LI)$/;

/** A tag is markup only if it is closed, has an attribute or needs no closing. So `List<B>` and `a <b and c> d` stay. */
export const htmlTags: MarkupFilter = (text) => {
  if (!text.includes("<")) return text;
  const closed = new Set(text.toLowerCase().match(/(?<=<\/)[a-z\d]+/g));
  return text.replace(TAG, (tag: string, slash: string, name: string, rest: string | undefined, at: number) => {
    const element = name.toLowerCase();
    const isBare = /^[\s/]*$/.test(rest ?? "");
    const isParagraph = name === "P" && !/\w/.test(text[at - 1] ?? "");
    const isKnown = closed.has(element) || OFTEN_UNCLOSED.test(name) || isParagraph;
    if (!slash && !(isBare ? isKnown : /^\s+[\w:-]+\s*=\s*["'\w#]/.test(rest ?? ""))) return tag;
    return BLOCK_ELEMENT.test(element) ? PARAGRAPH_BREAK : SPACING_ELEMENT.test(element) ? " " : "";
  });
};

// The entities that doc comments use. Any other stays as it is written.
const ENTITIES = new Map(
  Object.entries({
    ...{ lt: "<", gt: ">", amp: "&", quot: '"', apos: "'", commat: "@", nbsp: " ", thinsp: " ", ensp: " ", emsp: " " },
    ...{ ndash: "–", mdash: "—", hellip: "…", lsquo: "‘", rsquo: "’", ldquo: "“", rdquo: "”", laquo: "«", raquo: "»" },
    ...{ le: "≤", ge: "≥", ne: "≠", minus: "−", times: "×", divide: "÷", plusmn: "±", middot: "·", infin: "∞" },
    ...{ larr: "←", rarr: "→", deg: "°", pi: "π", micro: "µ", sect: "§", copy: "©", reg: "®", trade: "™" },
    ...{ eacute: "é", egrave: "è", auml: "ä", ouml: "ö", uuml: "ü", szlig: "ß", ccedil: "ç", ntilde: "ñ" },
  }),
);

export const entities: MarkupFilter = (text) =>
  text.replace(/&(?:#(\d{1,7}|x[\da-f]{1,6})|([a-z]{2,6}));/gi, (entity, digits?: string, name?: string) => {
    const code = Number(`0${digits}`);
    const character = code <= 0x10ffff ? String.fromCodePoint(code) : ENTITIES.get(name ?? "");
    return character === undefined ? entity : protect(character);
  });

// Code in a sentence must pass through later steps untouched, and end no sentence. So its punctuation travels as
// Unicode's 32 noncharacters, which are set aside for such use.
const PUNCTUATION = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~";
const FIRST_STAND_IN = 0xfdd0;

function protect(code: string): string {
  return code
    .replace(/\s+/g, " ")
    .replace(/[!-/:-@[-`{-~]/g, (mark) => String.fromCharCode(FIRST_STAND_IN + PUNCTUATION.indexOf(mark)));
}

export function restore(text: string): string {
  return text.replace(/[\ufdd0-\ufdef]/g, (standIn) => PUNCTUATION[standIn.charCodeAt(0) - FIRST_STAND_IN]);
}
