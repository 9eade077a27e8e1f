// An encoder keeps what tells a label and drops the rest, so a small edit can move its summary far: one type annotation
// does. The words hold a function in place, and the summary draws it towards others of its kind.

const SHARE_OF_WORDS = 0.8;

/** Of length 1. The cosine of two such vectors is the weighted mean of the cosines of their parts. */
export function joinVectors(words: Float32Array, summary: Float32Array): Float32Array {
  return Float32Array.of(
    ...ofLength(words, Math.sqrt(SHARE_OF_WORDS)),
    ...ofLength(summary, Math.sqrt(1 - SHARE_OF_WORDS)),
  );
}

/** Zero stays zero, as for words that are all unknown to a model that trained without word dropout. */
function ofLength(vector: Float32Array, length: number): Float32Array {
  const factor = length / (Math.hypot(...vector) || 1);
  return vector.map((value) => value * factor);
}
