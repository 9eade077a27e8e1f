import { methodsInJava } from "../java/method-calls.js";
import type { Transformation } from "../transformation.js";
import { functionsInC } from "./c.js";
import { functionsInPython } from "./python.js";
import { renaming } from "./variables.js";

const finders = { java: methodsInJava, py: functionsInPython, c: functionsInC };

export const renameMethod: Transformation = {
  name: "rename-method",
  description: "Renames a method, with its overloads and its calls in the same file.",
  languages: Object.keys(finders),
  sites: (code, { privateOnly }) =>
    finders[code.language.name as keyof typeof finders](code)
      .filter(({ isPrivate }) => isPrivate || !privateOnly)
      .map(({ name, mentions, doubt }) => renaming(name, mentions, doubt)),
};
