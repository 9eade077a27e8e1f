import { findNamed } from "../core/names.js";
import { labels } from "../mine/labels/registry.js";
import type { Settings } from "../mine/settings/types.js";
import { textOfLabel } from "../models/scoring.js";
import { textAsLabel } from "../models/words/text.js";
import { escapeLabel } from "../tree/escape.js";
import { normalizeLabel } from "../tree/normalization.js";

/** How references and answers are made comparable: both become labels, so `getName` equals `get name`. */
export class Spelling {
  /** Whole texts, which keep their case and spacing. */
  static readonly text = new Spelling(textAsLabel, true);
  static readonly classes = new Spelling((text) => escapeLabel(text.trim()));

  private constructor(
    readonly labelOf: (text: string) => string,
    readonly isText = false,
  ) {}

  /** As a dataset that is mined so spells its labels. */
  static ofMining({ label, normalization }: Pick<Settings, "label" | "normalization">): Spelling {
    const isNormalized = label.normalize === true || findNamed(label.name, labels)?.normalizes;
    return isNormalized ? new Spelling((text) => normalizeLabel(text.trim(), normalization)) : Spelling.classes;
  }

  /** As metrics read it. */
  textOf(label: string): string {
    return textOfLabel(label, this.isText);
  }
}
