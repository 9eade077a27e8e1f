import { findNamed } from "../../core/names.js";
import { labels } from "../../mine/labels/registry.js";
import type { Settings } from "../../mine/settings/types.js";
import { writesText, type ModelCard } from "../saved/model-files.js";
import { textOfLabel } from "../scoring.js";
import { textAsLabel } from "./text.js";
import { escapeLabel } from "../../tree/escape.js";
import { normalizeLabel } from "../../tree/normalization.js";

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

  /** As a saved model's training labels were spelled. */
  static ofModel(card: ModelCard): Spelling {
    return writesText(card) ? Spelling.text : card.unit === "pair" ? Spelling.classes : Spelling.ofMining(card.mining);
  }

  /** As metrics read it. */
  textOf(label: string): string {
    return textOfLabel(label, this.isText);
  }
}
