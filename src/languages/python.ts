import { AS_IT_IS, between, type Language, type Wrapper } from "./language.js";

export const python: Language = {
  name: "py",
  otherNames: ["python", "python3"],
  extensions: [".py", ".pyi", ".pyw"],
  keywords: `False None True and as assert async await break class continue def del elif else except finally for from
    global if import in is lambda nonlocal not or pass raise return try while with yield`,
  wrappers(text) {
    const [, indentation] = /^([ \t]*)[^\s#]/m.exec(text) ?? [];
    if (indentation) return [inBlock(indentation)];
    // A method that was cut out of its file from the `@` on has lost the indentation of that line alone.
    const [, ofDefinition] = (text.startsWith("@") && /^([ \t]*)(?:async +)?def /m.exec(text)) || [];
    if (!ofDefinition) return [AS_IT_IS];
    const { before, after } = inBlock(ofDefinition);
    return [{ before: before + ofDefinition, after }, AS_IT_IS];
  },
};

function inBlock(indentation: string): Wrapper {
  return between(`if 1:\n${indentation}pass`, `${indentation}pass\n`);
}
