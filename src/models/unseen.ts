/** How much of some samples was never seen in training. A word counts once for each sample that has it. */
export interface Unseen {
  words: number;
  unseenWords: number;
  labels: number;
  /** The model lacks the label, or a word of it. */
  unseenLabels: number;
}

export function noneUnseen(): Unseen {
  return { words: 0, unseenWords: 0, labels: 0, unseenLabels: 0 };
}
