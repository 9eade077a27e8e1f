import { AS_IT_IS, between, type Language } from "./language.js";

export const php: Language = {
  name: "php",
  extensions: [".php"],
  // With no opening tag, code would pass for a page's text.
  wrappers: (text) =>
    /^\s*<|<\?(?:php\b|=)/i.test(text) || !/[;{]/.test(text)
      ? [AS_IT_IS]
      : [between("<?php", ""), between("<?php class Snippet {", "}")],
};
