import { basename, dirname } from "node:path";
import { enclosedBy, followedBy, precededBy, type MentionRules } from "../../parsers/mention-rules.js";

export const mentions: MentionRules = {
  member: precededBy(/(?<!\.)((?:\.|::)\s*)/),
  self: precededBy(
    /(?:(?<![\w.:])(?:self|Self|super|crate)|(?<![\w>])\(\s*\*\s*self\s*\)|<\s*Self(?:\s+as\s[^;(){}]{1,200})?>)\s*/,
  ),
  // A field is never reached by a path.
  call: followedBy(/\s*(?:\(|::\s*<)|(?<=::\s*\w{1,200})/),
  namesAreValues: "of functions",
  // `Debug::fmt(&self.a, f)` is `self.a.fmt(f)`, and `Default::default()` is that of whatever type is wanted.
  inheritedCall: followedBy(/\s*(?:::\s*<[^;(){}]{0,200}>\s*)?\(\s*(?:&\s*(?:mut\s+)?)?\*?self\s*[,)]/),
  other: [
    // A macro, a module, a lifetime and an attribute.
    followedBy(/!\s*[([{]|\s*::(?!\s*<)/),
    precededBy(/'|->\s*|#!?\[\s*/),
    enclosedBy(/[{,]\s*/, /\s*:(?!:)/),
    // Another module's type may have this one's name.
    enclosedBy(/(?<![\w:])(?!(?:crate|self|super)::)(?:\w{1,100}::){1,20}[A-Z]\w{0,100}::/, /(?!\([&*]*self\b)/),
    precededBy(/\b(?:std|core|alloc)::\w{1,100}::/),
  ],
  bindings: [
    enclosedBy(/\b(?:let|for)\s(?:(?!\bin\b)[^=;]){0,200}/, /(?!\s*[(<])/),
    precededBy(/\bfn\s+/),
    enclosedBy(/\|[\w\s,&(:]{0,100}/, /(?:[,):][\w\s,&):<>]{0,100})?\|(?!\|)/),
    followedBy(/[\w ,.)}\]]{0,100}(?:=>|\bif\b[^\n;{]{0,200}=>)/),
  ],
  isMethod: ({ enclosing, parameters }) =>
    enclosing ? enclosing.kind === "impl" || enclosing.kind === "trait" : parameters.at(0)?.name === "self",
  bases: precededBy(/\bimpl\b([^{};]{1,500})\sfor\s+(?:&\s*(?:'\w+\s+)?(?:mut\s+)?)?/),
  modules: (file) => [basename(file) === "mod.rs" ? basename(dirname(file)) : basename(file, ".rs")],
  declaration: precededBy(/\b(?:mod|struct|enum|union|type|macro_rules!)\s+/),
  otherImports: /\buse\s+(?!(?:crate|super|self)\b)\w+::[\w\s:{},*]{1,2000};/g,
  inPackage: precededBy(/\b(?:std|core|alloc)::(?:\w{1,100}::){0,20}/),
  imports: /\b((?:crate|super)(?:::\w+){1,20})/g,
};
