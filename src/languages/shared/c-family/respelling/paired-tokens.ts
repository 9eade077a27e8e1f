import type { Edit } from "../../../../parsers/tree-sitter/edits.js";
import type { CDialect } from "../signature.js";
import { MACRO, type Lexeme, type LexedText } from "./lexer.js";
import * as known from "./words.js";

const NOTHING: Lexeme = { kind: "sign", text: "", start: 0, end: 0, breaks: 2 };
const OPENING: Readonly<Record<string, string | undefined>> = { ")": "(", "]": "[", "}": "{" };

export type WordKind = "type" | "tag" | "qualifier" | "specifier" | "trailer" | "attribute" | "statement" | "name";

function wordKinds(dialect: CDialect): Map<string, WordKind> {
  const all = (kind: WordKind, ...lists: Iterable<string>[]): [string, WordKind][] =>
    lists.flatMap((list) => [...list].map((word): [string, WordKind] => [word, kind]));
  const shared = [
    ...all("type", known.BUILT_IN_TYPES, known.TYPE_OPERATORS),
    ...all("tag", known.TAGS),
    ...all("qualifier", known.QUALIFIERS),
    ...all("specifier", known.SPECIFIERS),
    ...all("attribute", known.ATTRIBUTES),
    ...all("statement", known.STATEMENT_WORDS),
  ];
  if (dialect === "c") return new Map([...shared, ...all("specifier", ["auto"])]);
  return new Map([
    ...shared,
    ...all("type", ["auto"]),
    ...all("tag", ["class"]),
    ...all("specifier", known.CPP_SPECIFIERS),
    ...all("trailer", known.CPP_TRAILERS),
    ...all("statement", known.CPP_STATEMENT_WORDS),
  ]);
}

const WORD_KINDS = { c: wordKinds("c"), cpp: wordKinds("cpp") };

/** The tokens that a grammar is to read, with their brackets matched, and the edits that are made to them. */
export class PairedTokens {
  readonly edits: Edit[] = [];
  /** For a bracket, the position of the other one; else -1. A `<` has one if it may start a template's arguments. */
  readonly partner: Int32Array;
  /** The position of the innermost `(`, `[` or `{` around a token, or -1. */
  readonly outer: Int32Array;
  private readonly hidden = new Set<number>();

  constructor(
    private readonly source: LexedText,
    readonly lexemes: readonly Lexeme[],
    readonly dialect: CDialect,
    /** The macros that the file defines. */
    readonly defined: ReadonlySet<string>,
  ) {
    this.partner = new Int32Array(lexemes.length).fill(-1);
    const open: number[] = [];
    const top = (): string => this.text(open.at(-1) ?? -1);
    const pair = (at: number): void => {
      const opening = open.pop() as number;
      [this.partner[opening], this.partner[at]] = [at, opening];
    };
    for (const [at, { text, kind }] of lexemes.entries()) {
      if (kind !== "sign") continue;
      if (text === "(" || text === "[" || text === "{") open.push(at);
      else if (text === "<" && dialect === "cpp") {
        if (this.at(at - 1).kind === "word" && this.text(at - 1) !== "operator") open.push(at);
      } else if (text === ">" || text === ">>") {
        for (let count = text.length; count > 0 && top() === "<"; count--) pair(at);
      } else if (text === ";" || OPENING[text]) {
        while (top() === "<" || (text === "}" && open.length > 0 && top() !== "{")) open.pop();
        if (top() === OPENING[text]) pair(at);
      }
    }
    this.outer = new Int32Array(lexemes.length);
    for (let at = 0, around = -1; at < lexemes.length; at++) {
      if (around >= 0 && this.partner[around] === at) around = this.outer[around];
      this.outer[at] = around;
      if (this.partner[at] > at && this.text(at) !== "<") around = at;
    }
  }

  at(position: number): Lexeme {
    return this.lexemes[position] ?? NOTHING;
  }

  text(position: number): string {
    return this.at(position).text;
  }

  /** Undefined for what is no word. */
  wordKind(position: number): WordKind | undefined {
    const { kind, text } = this.at(position);
    return kind === "word" ? (WORD_KINDS[this.dialect].get(text) ?? "name") : undefined;
  }

  likeness(position: number): number {
    return this.wordKind(position) === "name" ? known.macroLikeness(this.text(position), this.defined) : 0;
  }

  /** The position after a token, or after the brackets that it opens. */
  after(position: number): number {
    return Math.max(position, this.partner[position] ?? -1) + 1;
  }

  /** The position after a word, or after its arguments. */
  afterCall(position: number): number {
    return this.opens(position + 1, "(") ? this.after(position + 1) : position + 1;
  }

  opens(position: number, bracket: string): boolean {
    return this.text(position) === bracket && this.partner[position] > position;
  }

  /** The stretches between the commas of a pair of brackets. `to` is exclusive, here and below. */
  listed(opening: number): { from: number; to: number }[] {
    const closing = this.partner[opening];
    const items = [];
    let from = opening + 1;
    for (let at = from; at < closing; at = this.after(at)) {
      if (this.text(at) !== ",") continue;
      items.push({ from, to: at });
      from = at + 1;
    }
    return [...items, { from, to: closing }];
  }

  hide(from: number, to: number, more?: Partial<Edit>, type = MACRO): void {
    this.edits.push(this.source.hide(type, this.at(from), this.at(to - 1), more));
    this.hidden.add(from);
  }

  /** Whether a hidden stretch starts there. */
  isHidden(position: number): boolean {
    return this.hidden.has(position);
  }

  /** The grammar reads `standIn`, and the tree has the token itself, as one leaf. */
  replace(position: number, type: string, more?: Partial<Edit>): void {
    const { start, end } = this.at(position);
    this.edits.push({ start, end, nodes: [{ type, parent: -1, start, end }], ...more });
  }

  /** The grammar reads `standIn` at this offset, and the tree has nothing there. */
  insert(offset: number, standIn: string, more?: Partial<Edit>): void {
    this.edits.push({ start: offset, end: offset, standIn, nodes: [], ...more });
  }
}
