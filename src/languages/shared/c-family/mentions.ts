import { enclosedBy, followedBy, precededBy, type Place } from "../../../parsers/mention-rules.js";

const NOT_TYPE =
  /return|else|do|case|throw|new|delete|sizeof|co_return|co_await|co_yield|and|or|not|await|yield|in|is|as|ref|out|when|select|by|where|struct|union|enum|class|goto/;

/** A function cannot be assigned to, indexed or multiplied, so a name that is must be a variable. */
export const bindings: readonly Place[] = [
  precededBy(new RegExp(String.raw`(?<![\w#])(?!(?:${NOT_TYPE.source})\b)\w{1,200}[ \t]+`)),
  enclosedBy(
    new RegExp(String.raw`(?:\b(?!(?:${NOT_TYPE.source})\b)\w{1,200}[ \t]*[*&]|[\w*>?\]]>|\w[?\]]|\[\])[ \t*&]*`),
    /\s*[=;,)[:]/,
  ),
  followedBy(/\s*(?:[-+*/|&^]?=(?![=>])|\[|->|\+\+|--)/),
];

/** A label, a tag, and a type that is named as the function. */
export const other: readonly Place[] = [
  precededBy(/\b(?:goto|struct|union|enum|class)\s+/),
  enclosedBy(/(?:[;{}(,]|^)\s*/, /[ \t]*:(?!:)/),
  followedBy(/[ \t]+(?!(?:is|as|and|or)\b)[A-Za-z_]|[ \t]*(?:\*|&(?!&)|::)/),
];

export const imports = /^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)/gm;

/** The function's head as another branch of an `#if` spells it. */
export const secondHead: Place = enclosedBy(
  /^[ \t]*#[ \t]*(?:if|el)[^\n]{0,200}\n[\w\s*&:<>,?[\]]{0,200}/,
  /\s*\([^;{}#]{0,1000}(?:\{\s*)?#/,
);
