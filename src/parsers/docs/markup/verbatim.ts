// Code in a sentence must pass through later steps untouched, and end no sentence. So its punctuation travels as
// Unicode's 32 noncharacters, which are set aside for such use.
const PUNCTUATION = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~";
const FIRST_STAND_IN = 0xfdd0;

export function protect(code: string): string {
  return code
    .replace(/\s+/g, " ")
    .replace(/[!-/:-@[-`{-~]/g, (mark) => String.fromCharCode(FIRST_STAND_IN + PUNCTUATION.indexOf(mark)));
}

export function restore(text: string): string {
  return text.replace(/[\ufdd0-\ufdef]/g, (standIn) => PUNCTUATION[standIn.charCodeAt(0) - FIRST_STAND_IN]);
}
