import { basename, dirname } from "node:path";
import { enclosedBy, followedBy, PARENTHESIS, precededBy, type MentionRules } from "../../parsers/mention-rules.js";
import { qualifyingModules } from "./modules.js";

const CLASS_NAME = /_*[A-Z]\w{0,200}|_*[A-Z]\w{0,50}[a-z]\w{0,200}\[[^\n()]{0,200}\]/;
/** Those of the standard library and NumPy. Any other such name may be a module, as in `json.load(self)`. */
const LOWER_CASE_CLASS =
  /object|type|dict|list|tuple|set|frozenset|str|bytes|bytearray|int|float|complex|property|deque|defaultdict|date|datetime|timedelta|tzinfo|partial|ndarray|(?:array\.array|socket\.socket|threading\.local|weakref\.ref)/;

export const mentions: MentionRules = {
  member: precededBy(/(?<!\.|\b\d{1,50}|\bfrom[ \t]+)(\.\s*)/),
  self: precededBy(
    /(?<![\w.])(?:(?:self|cls|mcs|mcls|metacls)(?:\.__class__)?|super\s*\((?:[^()]|\([^()]{0,50}\)){0,200}\)|type\s*\(\s*(?:self|cls)\s*\))\s*/,
  ),
  call: PARENTHESIS,
  membersAreValues: true,
  namesAreValues: "of functions",
  own: [enclosedBy(/^[ \t]*@\s*/, /\s*\./)],
  // A property or a class method is reached through one more attribute, as in `B.size.fget(self)`.
  unboundCall: enclosedBy(
    new RegExp(String.raw`\b(?:${CLASS_NAME.source}|${LOWER_CASE_CLASS.source})\s*\.\s*|\.\s*(?=__(?:init|new)__)`),
    /(?:\.(?:f[gs]et|fdel|__(?:get|set|delete|func|wrapped)__|func))?\s*\(\s*(?:(?:self|cls)\s*=\s*)?(\w{1,200})\s*[,)]/,
  ),
  noBasesInFile: qualifyingModules,
  selfParameter: ({ parameters, annotations }) =>
    annotations.includes("staticmethod") ? undefined : (parameters.at(0)?.name ?? undefined),
  other: [
    // A keyword argument, and the module of an import.
    enclosedBy(/[(,]\s*/, /\s*=(?!=)/),
    precededBy(/^[ \t]*from[ \t]+[\w.]{0,200}/),
  ],
  bindings: [
    enclosedBy(
      /(?:^|[;:])[ \t]*[(*[]?(?:[\w.*]{1,100}[ \t]*[,=][ \t]*){0,20}/,
      /(?:[ \t]*,[ \t]*[\w.*]{0,100}){0,20}[)\]]?[ \t]*=(?!=)/,
    ),
    enclosedBy(/^[ \t]*/, /[ \t]*:[^\n=]{1,200}=(?!=)/),
    followedBy(/\s*:=/),
    precededBy(/\b(?:as|def|class)\s+/),
    precededBy(/\b(?:import|lambda)\s[\w\s,(*]{0,200}?(?<!\n[ \t]*)/),
    enclosedBy(/\bfor\s[\w ,(*]{0,200}/, /[\w ,)*]{0,200}\sin\b/),
  ],
  variableScope: "function",
  bases: followedBy(/\s*(?:\[[^\n]{0,200}?\])?\(([^:]{0,500})\)\s*:/),
  modules(file, text) {
    const name = basename(file).startsWith("__init__.") ? basename(dirname(file)) : basename(file).split(".")[0];
    // Without an import, that name is a variable.
    const imported = text.match(/(?<=\bimport )[\w., ]+/g) ?? [];
    return imported.some((list) => list.split(/\W/).includes(name)) ? [name] : [];
  },
  declaration: enclosedBy(/^/, /(?<=^[A-Z]\w{0,200})[ \t]*=/),
  otherImports: /^[ \t]*(?:from|import)[ \t]+(\w[\w.]*)(?: import \([^()]{0,2000}\)|[\w \t,.]*)/gm,
  imports: /^[ \t]*(?:from|import)[ \t]+([\p{L}\p{N}_.]+)/gmu,
};
