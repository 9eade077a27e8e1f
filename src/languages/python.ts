import { AS_IT_IS, between, type Language } from "./language.js";

export const python: Language = {
  name: "py",
  otherNames: ["python", "python3"],
  extensions: [".py", ".pyi", ".pyw"],
  wrappers(text) {
    const [, indentation] = /^([ \t]*)[^\s#]/m.exec(text) ?? [];
    return [indentation ? between(`if 1:\n${indentation}pass`, `${indentation}pass\n`) : AS_IT_IS];
  },
};
