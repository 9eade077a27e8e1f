import {
  backticks,
  doxygenInline,
  emphasis,
  entities,
  fencedCode,
  htmlTags,
  inlineTags,
  markdownLinks,
  nameLinks,
  rdocInline,
  without,
  xmlReferences,
  type MarkupFilter,
} from "./filters.js";

/** The markup of one kind of documentation. */
export interface Markup {
  readonly title: string;
  /** First, these take out examples and protect code, which may look like anything. */
  readonly code: readonly MarkupFilter[];
  /** Then sections are left out. This matches a line that starts one, without its indentation. */
  readonly section?: RegExp;
  /** The description goes on after a section, at the next paragraph that is not indented. */
  readonly resumes?: boolean;
  /** A line that is a heading, which ends the description. An underlined line always is. */
  readonly heading?: RegExp;
  /** A paragraph that is indented this far is an example. */
  readonly codeIndent?: number;
  /** Last, these clean what is left. */
  readonly inline: readonly MarkupFilter[];
}

const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join("|"), "i");

const AT_TAG = /^@[a-z]/i;
const MARKDOWN_HEADING = /^#{1,6} /;
// Google's style for Python, which plain comments in other languages resemble.
const TITLED_SECTION =
  /^(?:(?:keyword |other |optional )?(?:arg(?:ument)?s|param(?:eter)?s)|attributes|returns?|return values?|yields?|raises|throws|examples?|usage|see also|references|todo|inputs?|outputs?) ?::?(?: |$)/;
const LINK_DEFINITION = /^\[[^\]]+\]: /;

// A mention of `<pre>` in code is protected by then.
const preformatted = without(/<pre(?:\s[^<>]*)?>/gi, /<\/pre>/gi);
const htmlComments = without(/<!--/g, /-->/g);
const markdown = [markdownLinks, emphasis, htmlTags, entities];

export const javadoc: Markup = {
  title: "Javadoc",
  code: [inlineTags, preformatted, htmlComments],
  section: AT_TAG,
  inline: [htmlTags, entities],
};

/** Also TSDoc and PHPDoc. */
export const jsdoc: Markup = {
  title: "JSDoc",
  code: [fencedCode, inlineTags, backticks, preformatted, without(/^ *<code>$/gm, /<\/code>/g)],
  section: anyOf(AT_TAG, LINK_DEFINITION),
  heading: MARKDOWN_HEADING,
  codeIndent: 4,
  inline: markdown,
};

export const doxygen: Markup = {
  title: "Doxygen",
  code: [
    without(/[@\\](?<!\{@)(?:code|verbatim|dot)\b/g, /[@\\]end(?:code|verbatim|dot)\b/g),
    ...jsdoc.code,
    xmlReferences,
  ],
  section: anyOf(/^[@\\](?!(?:em|ref|link|li|arg)\s)[a-z](?:\w|:)/, TITLED_SECTION),
  resumes: true,
  inline: [doxygenInline, ...markdown],
};

const XML_SECTIONS = ["param", "typeparam", "returns", "value", "exception", "example", "seealso", "permission"];

export const xmlDoc: Markup = {
  title: "XML",
  code: [
    ...XML_SECTIONS.map((name) =>
      without(new RegExp(`<${name}(?:\\s[^<>]*)?(?<!/)>`, "g"), new RegExp(`</${name}>`, "g")),
    ),
    without(/<code(?:\s[^<>]*)?> *$/gm, /<\/code>/g),
    htmlComments,
    (text) => text.replace(/<!\[CDATA\[|\]\]>/g, ""),
    xmlReferences,
  ],
  inline: [htmlTags, entities],
};

/** With Google's, NumPy's and Epydoc's sections. */
export const rest: Markup = {
  title: "reStructuredText",
  code: [fencedCode, backticks],
  section: anyOf(/^:\w[^:]*:(?: |$)|^\.\. |^>>>|^@\w+(?: \S+)?:|^(?:notes?|warnings?|warns):$/, TITLED_SECTION),
  resumes: true,
  codeIndent: 1,
  inline: [markdownLinks, emphasis, (text) => text.replace(/ ::$|(:):$/gm, "$1")],
};

export const godoc: Markup = {
  title: "Go doc",
  code: [backticks],
  section: anyOf(/^Deprecated: /, LINK_DEFINITION),
  resumes: true,
  heading: MARKDOWN_HEADING,
  codeIndent: 1,
  inline: [nameLinks],
};

export const rdoc: Markup = {
  title: "RDoc, YARD",
  code: [without(/^ *--$/gm, /^ *\+\+$/gm), fencedCode, backticks],
  section: anyOf(/^@[a-z!]|^\(see \S+\)$|^:?call-seq:|^:[a-z-]+:(?: |$)/, TITLED_SECTION),
  resumes: true,
  heading: /^(?:={1,6}|#{1,6}) /,
  codeIndent: 2,
  inline: [rdocInline, ...markdown],
};

export const rustdoc: Markup = {
  title: "rustdoc",
  code: [fencedCode, backticks, htmlComments],
  section: LINK_DEFINITION,
  resumes: true,
  heading: MARKDOWN_HEADING,
  codeIndent: 4,
  inline: [markdownLinks, nameLinks, emphasis, htmlTags, entities],
};
