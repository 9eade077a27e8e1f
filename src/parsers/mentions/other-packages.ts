// Another package may have a file's name, as Go's `time` has that of `time.go`, or a type of that name.
import { precededBy, type MentionRules } from "../mention-rules.js";
import type { Occurrence, Occurrences } from "./occurrences.js";
import { captured, isWithin, spanOf, type Span } from "./spans.js";

const WORD = /[\p{L}\p{N}_]+/gu;
const FIRST_OF_SEVERAL = /^[\w-]+(?=[./]\w)/;
const QUALIFIER = precededBy(/(?<![\w$])((?:\w{1,100}(?:\.|::|\\)){1,20})/);

export class OtherPackages {
  private readonly imports: Span[];
  /** The words of those imports, one of which starts each name that they qualify. */
  private readonly roots: ReadonlySet<string>;
  /** The last part of each package that the file declares. */
  private readonly own: ReadonlySet<string | undefined>;

  /** `declared` has the names of the file's functions and types. */
  constructor(
    private readonly text: string,
    private readonly rules: MentionRules,
    file: string,
    private readonly declared: ReadonlySet<string>,
  ) {
    // The parts of `a.rb` lie in the folder `a`, so that is one of its own too.
    const folders = new Set<string | undefined>(file.replace(/\.\w+$/, "").split(/[/\\]/));
    const matches = rules.otherImports ? [...text.matchAll(rules.otherImports)] : [];
    const imports = matches.filter((match) => !folders.has(FIRST_OF_SEVERAL.exec(match.at(1) ?? "")?.[0]));
    this.imports = imports.map(spanOf);
    this.roots = new Set(imports.flatMap(([whole]) => whole.match(WORD) ?? []));
    this.own = new Set(
      captured(rules.packages, text).map(({ start, end }) => text.slice(start, end).match(WORD)?.pop()),
    );
  }

  has(found: Occurrences, use: Occurrence): boolean {
    const { rules, declared, own } = this;
    if (isWithin(this.imports, use)) return true;
    if (use.kind !== "name") return false;
    const isQualified = declared.has(this.text.slice(use.start, use.end)) && found.isAt(rules.inPackage, use);
    const parts = found.read(QUALIFIER, use).at(0)?.match(WORD);
    // `\Error` is the global one, and so not that of a file with a namespace.
    if (!parts) return isQualified && own.size > 0;
    const last = parts[parts.length - 1];
    if (own.has(last) || declared.has(last) || rules.self?.has(last, last.length, 0)) return false;
    return isQualified || this.roots.has(parts[0]);
  }
}
