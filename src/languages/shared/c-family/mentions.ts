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

const STANDARD_HEADERS =
  /assert|complex|ctype|dirent|endian|err|errno|error|fcntl|fenv|float|fnmatch|getopt|glob|iconv|inttypes|io|limits|locale|malloc|math|memory|poll|process|pthread|pwd|regex|sched|search|semaphore|setjmp|signal|spawn|std\w+|strings?|syslog|termios|threads|time|uchar|unistd|utime|wchar|wctype|windows/;

/** The system's headers. Any other in angle brackets may be the project's own. */
export const otherImports = new RegExp(
  String.raw`^[ \t]*#[ \t]*include[ \t]*<(?:\w+|(?:${STANDARD_HEADERS.source})\.h|(?:sys|linux|net|netinet|arpa)/[\w./]+)>`,
  "gm",
);

const LINE_END = String.raw`[ \t]*(?:/[/*].*)?\r?\n`;
const COMMENTS = String.raw`\s*(?:(?://.*\n|/\*(?:[^*]|\*(?!/)){0,5000}\*/)\s*){0,50}`;

export const guards = {
  // The first condition of a file, if it defines what it tests. One that ends at once only gives a default.
  guard: new RegExp(
    String.raw`(?<![^])(?:(?![ \t]*#[ \t]*if)[^\n]*\n){0,2000}[ \t\ufeff]*#[ \t]*if(?:ndef[ \t]|[ \t]*![ \t]*defined\b)[ \t(]*(\w+)\b.*\r?\n` +
      String.raw`${COMMENTS}(?:#[ \t]*pragma.*\s+)?#[ \t]*define[ \t]+\1(?:[ \t]+1)?${LINE_END}(?!\s*#[ \t]*e(?:ndif|lse))`,
    "g",
  ),
  macros: /(?:#[ \t]*(?:define|undef|ifn?def)[ \t]+|\bdefined[ \t(]+)(\w{1,200})/g,
};

/** The function's head as another branch of an `#if` spells it. */
export const secondHead: Place = enclosedBy(
  /^[ \t]*#[ \t]*(?:if|el)[^\n]{0,200}\n[\w\s*&:<>,?[\]]{0,200}/,
  /\s*\([^;{}#]{0,1000}(?:\{\s*)?#/,
);
