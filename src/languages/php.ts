import { AS_IT_IS, between, type Language } from "./language.js";

export const php: Language = {
  name: "php",
  extensions: [".php"],
  // With no opening tag, code would pass for a page's text.
  wrappers(text) {
    if (/^\s*(?:<|#!)/.test(text) || !/[;{]/.test(text)) return [AS_IT_IS];
    const asCode = [between("<?php", ""), between("<?php class Snippet {", "}")];
    // The tag may be in a string.
    return /<\?(?:php\b|=)/i.test(text) ? [...asCode, AS_IT_IS] : asCode;
  },
};
