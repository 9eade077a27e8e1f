// The tokens of a text whose tree cannot be trusted. A directive is one token, as it is to the preprocessor.
import type { Edit, RestoredNode } from "../../../../parsers/tree-sitter/edits.js";
import type { Tree } from "../../../../tree/tree.js";
import { BUILT_IN_TYPES } from "./words.js";

export interface Lexeme {
  readonly kind: "word" | "number" | "string" | "character" | "sign" | "comment" | "directive";
  readonly text: string;
  readonly start: number;
  readonly end: number;
  /** The line breaks since the last token that is no comment. */
  readonly breaks: number;
}

// A literal or comment with no end matches as far as it goes, which keeps the search linear.
const quoted = (quote: string): string => String.raw`${quote}[^${quote}\\\n]*(?:\\\r?[^][^${quote}\\\n]*)*${quote}?`;
const COMMENT = String.raw`/\*[^]*?(?:\*/|$)|//[^\\\n]*(?:\\\r?[^]?[^\\\n]*)*`;
const C_STRING = String.raw`(?:u8|[uUL])?(?:R"(?<tag>[^\s()\\]{0,16})\([^]*?(?:\)\k<tag>"|$)|${quoted('"')})`;
const C_SHARP_STRING = String.raw`(?<tag>"{3,})[^]*?(?:\k<tag>|$)|@\$?"[^"]*(?:""[^"]*)*"?|${quoted('"')}`;
const OTHERS = [
  `(?:u8|[uUL])?${quoted("'")}`,
  String.raw`[\p{L}_$][\p{L}\p{N}_$]*`,
  String.raw`\.?\d(?:[eEpP][-+]|'?\w|\.)*`,
  String.raw`\.\.\.|::|->\*?|<=>|<<=?|>>=?|\+\+|--|&&|\|\||##|[-+*/%&|^!=<>]=|\S`,
];

export interface Lexicon {
  readonly token: RegExp;
  readonly directive: RegExp;
  /** The grammar's types for leaves. */
  readonly types: Readonly<Record<"number" | "string" | "character" | "builtIn" | "member", string>>;
}

const tokenPattern = (comment: string, string: string): RegExp =>
  new RegExp(`(${comment})|(${string})|${OTHERS.map((other) => `(${other})`).join("|")}`, "uy");

export const C_LEXICON: Lexicon = {
  types: {
    number: "number_literal",
    string: "string_literal",
    character: "char_literal",
    builtIn: "primitive_type",
    member: "field_identifier",
  },
  token: tokenPattern(COMMENT, C_STRING),
  directive: new RegExp(String.raw`(?:[^\r\n\\/"']+|\\\r?\n|${COMMENT}|${quoted('"')}|${quoted("'")}|[\\/])*`, "y"),
};
export const C_SHARP_LEXICON: Lexicon = {
  token: tokenPattern(String.raw`/\*[^]*?(?:\*/|$)|//.*`, C_SHARP_STRING),
  directive: /.*/y,
  types: {
    number: "integer_literal",
    string: "string_literal",
    character: "character_literal",
    builtIn: "predefined_type",
    member: "identifier",
  },
};

/** By the pattern's groups, of which the third is the string's own. */
const KINDS = ["comment", "string", "string", "character", "word", "number", "sign"] as const;
const SPACE = /(?:\s+|\\\r?\n)*/y;

/** With comments. A line that starts with `#` is one directive. */
export function lex(text: string, { token, directive }: Lexicon, from = 0, to = text.length): Lexeme[] {
  const lexemes: Lexeme[] = [];
  let breaks = from === 0 ? 1 : 0;
  for (let start = from; ;) {
    SPACE.lastIndex = start;
    SPACE.test(text);
    for (; start < SPACE.lastIndex; start++) if (text[start] === "\n") breaks++;
    if (start >= to) return lexemes;
    const isDirective = breaks > 0 && text[start] === "#";
    const pattern = isDirective ? directive : token;
    pattern.lastIndex = start;
    const match = pattern.exec(text) as RegExpExecArray;
    let group = 1;
    while (!isDirective && !match[group]) group++;
    const kind = isDirective ? "directive" : KINDS[group - 1];
    const spelling = match[0].trimEnd();
    lexemes.push({ kind, text: spelling, start, end: start + spelling.length, breaks });
    start += spelling.length;
    if (kind !== "comment") breaks = 0;
  }
}

/** The `if` of `# if A`. */
export function directiveName({ text }: Lexeme): string {
  return (/^#\s*(\w*)/.exec(text) as RegExpExecArray)[1];
}

/** A directive that is no part of a conditional, such as `#define`. */
export function isLoneDirective(lexeme: Lexeme): boolean {
  return lexeme.kind === "directive" && !/^(?:if|el|endif)/.test(directiveName(lexeme));
}

/** The grammars have nodes of these types, but they are no keywords. */
const NAMES_OF_RULES =
  /._.|^(?:comment|identifier|declaration|attribute|character|expression|statement|enumerator|argument|block|parameter|modifier|type|field|method|property|param|ERROR)$/;

/** A text, and how its grammar names tokens. */
export class LexedText {
  /** Without comments. */
  readonly lexemes: readonly Lexeme[];

  readonly text: string;
  private readonly grammarTypes: ReadonlySet<string>;

  constructor(
    { text, names }: Tree,
    private readonly lexicon: Lexicon,
  ) {
    this.text = text;
    this.grammarTypes = new Set(names.types.names.slice(0, names.declaredTypes));
    this.lexemes = lex(text, lexicon).filter(({ kind }) => kind !== "comment");
  }

  /** Hides the text from one token to another. It comes back as a node of this type, with its tokens as leaves. */
  hide(type: string, first: Lexeme, last: Lexeme, more: Partial<Edit> = {}): Edit {
    let nodes: RestoredNode[] | undefined;
    const read = (): RestoredNode[] => (nodes ??= this.nodesOf(type, first, last.end));
    // Stretches may nest, and only the outermost is read.
    return {
      start: first.start,
      end: last.end,
      ...more,
      get nodes() {
        return read();
      },
    };
  }

  private nodesOf(type: string, first: Lexeme, end: number): RestoredNode[] {
    const nodes: RestoredNode[] = type === DIRECTIVE ? [] : [{ type, parent: -1, start: first.start, end }];
    this.addLeaves(nodes, [first, ...lex(this.text, this.lexicon, first.end, end)], nodes.length - 1);
    return nodes;
  }

  /** A sign or a keyword is its own type, as in the grammars. */
  private leafType({ kind, text }: Lexeme, before: Lexeme | undefined): string {
    const { types } = this.lexicon;
    if (kind === "sign" || kind === "directive") return text;
    if (kind !== "word") return kind === "comment" ? kind : types[kind];
    if (BUILT_IN_TYPES.has(text)) return types.builtIn;
    if (before?.text === "." || before?.text === "->") return types.member;
    return this.grammarTypes.has(text) && !NAMES_OF_RULES.test(text) ? text : "identifier";
  }

  private addLeaves(nodes: RestoredNode[], lexemes: readonly Lexeme[], parent: number): void {
    for (const [at, lexeme] of lexemes.entries()) {
      const { kind, start, end, text } = lexeme;
      if (kind !== "directive") {
        nodes.push({ type: this.leafType(lexeme, lexemes[at - 1]), parent, start, end });
        continue;
      }
      const line = nodes.push({ type: DIRECTIVE, parent, start, end }) - 1;
      const nameEnd = start + (/^#\s*\w*/.exec(text) as RegExpExecArray)[0].length;
      nodes.push({ type: `#${directiveName(lexeme)}`, parent: line, start, end: nameEnd });
      const rest = lex(text, this.lexicon, nameEnd - start).map((inner) => ({
        ...inner,
        kind: inner.kind === "directive" ? "sign" : inner.kind,
        start: start + inner.start,
        end: start + inner.end,
      }));
      this.addLeaves(nodes, rest, line);
    }
  }
}

/** The types of the nodes that hold hidden text. */
export const DIRECTIVE = "preproc_call";
export const BRANCH = "preproc_branch";
export const MACRO = "macro";
export const MACRO_ARGUMENT = "macro_argument";
