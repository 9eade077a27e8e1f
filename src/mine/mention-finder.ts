import { findLanguage } from "../languages/registry.js";
import type { Parsable } from "../inputs/source.js";
import { PLAIN_RULES, type MentionRules } from "../parsers/mention-rules.js";
import { findFileNameUses } from "../parsers/mentions/file-name.js";
import {
  asWholeName,
  dropMentions,
  maskEverywhere,
  maskMentions,
  withPlainTypes,
  type Masking,
} from "../parsers/mentions/masking.js";
import type { FileTree, Mention } from "../parsers/mentions/occurrences.js";
import { findOwners, type Owners, type Surroundings } from "../parsers/mentions/owners.js";
import { findPackageNames } from "../parsers/mentions/packages.js";
import { findNameUses, type Mask } from "../parsers/name-uses.js";
import type { FunctionInfo } from "../parsers/splitter.js";
import type { CodeFragment } from "./fragments.js";
import type { Labelled } from "./labels/label.js";

const NOTHING = { mentions: [], masking: { masked: [] } };

/** Finds the mentions of labels in one file. */
export class MentionFinder {
  private readonly rules: MentionRules;
  private readonly path: string;

  constructor(
    private readonly file: FileTree,
    private readonly source: Parsable,
    /** As under astminer's preset, where a masked name has the type that the parser gave it. */
    private readonly keepsTypes = false,
  ) {
    this.rules = findLanguage(source.language)?.mentions ?? PLAIN_RULES;
    // A row has no name or folder.
    this.path = source.surroundings?.file ?? (source.row ? "" : source.file);
  }

  /** The mentions are ascending. */
  find(fragment: CodeFragment, { mask, hidesName }: Labelled): { mentions: readonly Mention[]; masking: Masking } {
    const { file, rules, path } = this;
    if (hidesName === "package") {
      const mentions = findPackageNames(file, rules, path);
      return { mentions, masking: dropMentions(file, mentions) };
    }
    if (hidesName === "file") {
      const mentions = findFileNameUses(file, rules, path);
      return { mentions, masking: maskEverywhere(file, 0, mentions) };
    }
    if (!mask) return NOTHING;
    const usesOf = (info: FunctionInfo): Mention[] => findNameUses(file, info, mask, rules, () => this.ownersOf(info));
    const mentions = fragment.functions?.flatMap(usesOf) ?? (fragment.function ? usesOf(fragment.function) : []);
    mentions.sort((one, other) => one.start - other.start);
    if (this.keepsTypes || !file.syntax.hasSpecialNames)
      return { mentions, masking: this.mask(fragment, mentions, mask) };
    const names = mentions.map((mention) => asWholeName(file, mention));
    return { mentions, masking: withPlainTypes(file, this.mask(fragment, names, mask)) };
  }

  private mask({ root }: CodeFragment, mentions: readonly Mention[], mask: Mask): Masking {
    if (mask === "all") return maskEverywhere(this.file, root, mentions);
    // Most functions have their name only where they are declared.
    return mentions.length === 1 ? { masked: mentions[0].nodes } : maskMentions(this.file, mentions);
  }

  surroundingsOf({ function: info }: CodeFragment): Surroundings {
    return { file: this.path, owners: info ? this.ownersOf(info) : undefined };
  }

  private ownersOf(info: FunctionInfo): Owners {
    const given = info.enclosing?.kind === "function" ? undefined : this.source.surroundings?.owners;
    return given ?? findOwners(info, this.file.syntax, this.rules, this.path);
  }
}
