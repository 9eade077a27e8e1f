// Control characters are here because Python's `split` and `splitlines` take several of them for white space.
const UNSAFE = /[%,"|\s\p{Cc}]/gu;
const FORMULA_SIGN = /^(?:[=@]|[+-](?![\d.]+$))/;

/** Percent-encodes whatever would break a bare `split` of a dataset line. `decodeURIComponent` undoes it. */
export function escapeToken(text: string): string {
  return text.replace(UNSAFE, (character) => encodeURIComponent(character));
}

/** As `escapeToken`, and keeps a spreadsheet from taking a label or a path for a formula. Numbers stay as they are. */
export function escapeLabel(label: string): string {
  return escapeToken(label).replace(FORMULA_SIGN, (sign) => `%${sign.charCodeAt(0).toString(16).toUpperCase()}`);
}
