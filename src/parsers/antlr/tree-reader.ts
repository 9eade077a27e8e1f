import type { ParserRuleContext, TerminalNode, Token } from "antlr4ng";
import { TreeBuilder } from "../../tree/builder.js";
import { NO_TOKEN, NodeNames, SOURCE_TOKEN, type Tree } from "../../tree/tree.js";
import type { AntlrGrammar, GrammarNames } from "./grammar.js";
import { syntaxError, type Recognized } from "./recognizer.js";

const EOF = -1;
const DEFAULT_CHANNEL = 0;
const NODES_PER_TOKEN = 3;

/** Turns ANTLR's parse trees into Trees: a node for each rule, and a leaf for each token and comment. */
export class TreeReader {
  readonly names: NodeNames;
  private readonly ruleTypes: Int32Array;
  private readonly tokenTypes: Int32Array;
  private readonly isComment: readonly boolean[];
  private readonly isJoined: readonly boolean[];

  constructor({ table, joinedRules }: AntlrGrammar, { rules, tokens }: GrammarNames) {
    this.names = new NodeNames(new Set([...rules, ...tokens.filter((name) => name !== "")]));
    const { types } = this.names;
    this.ruleTypes = Int32Array.from(rules, (name) => types.intern(name));
    this.tokenTypes = Int32Array.from(tokens, (name) => (name === "" ? 0 : types.intern(name)));
    this.isComment = tokens.map((name) => table.comments?.includes(name) ?? false);
    this.isJoined = rules.map((name) => joinedRules?.includes(name) ?? false);
  }

  read(text: string, { root, tokens }: Recognized): Tree {
    const { ruleTypes, tokenTypes, isComment, isJoined } = this;
    const builder = new TreeBuilder(text, this.names, NODES_PER_TOKEN * tokens.length);
    const comments = tokens.filter(({ type, channel }) => channel !== DEFAULT_CHANNEL && isComment[type]);
    let nextComment = 0;
    // Where the last leaf ended, which is where a rule that matched nothing stands.
    let reached = 0;

    const addToken = (parent: number, { type, start, stop }: Token): void => {
      // A lexer's own code may emit tokens that have no text, such as an indent.
      const end = Math.max(start, stop + 1);
      builder.add(parent, tokenTypes[type], 0, start, end, end > start ? SOURCE_TOKEN : NO_TOKEN);
      reached = end;
    };
    const addComments = (parent: number, before: number): void => {
      while (nextComment < comments.length && comments[nextComment].start < before) {
        addToken(parent, comments[nextComment++]);
      }
    };

    builder.add(-1, ruleTypes[root.ruleIndex], 0, 0, text.length, NO_TOKEN);
    const pending = root.children.toReversed() as (ParserRuleContext | TerminalNode)[];
    const parents = pending.map(() => 0);
    while (pending.length > 0) {
      const node = pending.pop() as ParserRuleContext | TerminalNode;
      const parent = parents.pop() as number;
      if ("symbol" in node) {
        if (node.symbol.type === EOF) continue;
        addComments(parent, node.symbol.start);
        addToken(parent, node.symbol);
        continue;
      }
      const { ruleIndex, children } = node;
      const first = node.start as Token;
      const last = lastToken(node, tokens);
      const isEmpty = last === undefined || last.tokenIndex < first.tokenIndex;
      const start = isEmpty ? reached : first.start;
      const end = isEmpty ? reached : Math.max(start, last.stop + 1);
      addComments(parent, start);
      if (isJoined[ruleIndex]) {
        checkTouching(text, children as TerminalNode[]);
        builder.add(parent, ruleTypes[ruleIndex], 0, start, end, SOURCE_TOKEN);
        reached = end;
        continue;
      }
      const index = builder.add(parent, ruleTypes[ruleIndex], 0, start, end, NO_TOKEN);
      reached = start;
      for (let at = children.length - 1; at >= 0; at--) {
        pending.push(children[at] as ParserRuleContext | TerminalNode);
        parents.push(index);
      }
    }
    addComments(0, text.length);
    return builder.finish();
  }
}

/** A rule that matches EOF stops there, but its node ends with the token before. */
function lastToken({ stop }: ParserRuleContext, tokens: readonly Token[]): Token | undefined {
  if (stop?.type !== EOF) return stop ?? undefined;
  return tokens.findLast(({ type, channel }) => type !== EOF && channel === DEFAULT_CHANNEL);
}

function checkTouching(text: string, pieces: readonly TerminalNode[]): void {
  for (let at = 1; at < pieces.length; at++) {
    const gap = pieces[at - 1].symbol.stop + 1;
    if (pieces[at].symbol.start === gap) continue;
    throw syntaxError(text, gap, `"${pieces.map(({ symbol }) => symbol.text).join("")}" has a gap in it`);
  }
}
