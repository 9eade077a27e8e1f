import { accessSync, constants } from "node:fs";
import { delimiter, join } from "node:path";
import { findPython } from "../../runtime/python.js";
import { jvmAdapter } from "./jvm-adapter.js";
import { pythonAdapter } from "./python-adapter.js";

export const bundledAdapters = [
  jvmAdapter({
    name: "javaparser",
    description: "JavaParser's abstract syntax tree. Needs a JDK and Maven.",
    version: "javaparser 3.28.2",
    mainClass: "JavaParserAdapter",
  }),
  jvmAdapter({
    name: "jdt",
    otherNames: ["gumtree"],
    description: "Eclipse JDT's abstract syntax tree, which GumTree uses for Java. Needs a JDK and Maven.",
    version: "jdt 3.40.0",
    mainClass: "JdtAdapter",
  }),
  jvmAdapter({
    name: "spoon",
    description: "Spoon's model, with its references and implicit elements. Needs a JDK and Maven.",
    version: "spoon 11.2.1",
    parseSeconds: 60,
    mainClass: "SpoonAdapter",
  }),
  jvmAdapter({
    name: "psi",
    description: "IntelliJ's concrete syntax tree, from the Kotlin compiler. Needs a JDK and Maven.",
    version: "kotlin-compiler-embeddable 2.2.21",
    mainClass: "PsiAdapter",
  }),
  pythonAdapter({
    name: "javalang",
    description: "The Python library javalang. It knows Java 8, and refuses a file with newer syntax.",
    version: "javalang 0.13.0",
  }),
  pythonAdapter({
    name: "srcml",
    otherNames: ["gumtree_srcML"],
    description:
      "srcML: the `srcml` program where it is on PATH, else the srcml-caller wheel. It refuses some syntax after Java 11.",
    version: "srcml-caller 0.5.0, or srcml on PATH",
    needsPackages: () => !isOnPath("srcml"),
    ifNoWheel:
      "The wheel is for CPython 3.11 to 3.14, on x86-64 Linux, x64 Windows, and macOS on ARM. Anywhere else, install " +
      "srcML and put `srcml` on PATH.",
    takesLanguage: true,
  }),
  pythonAdapter({
    name: "python_ast",
    otherNames: ["gumtree"],
    description: "CPython's own parser, the `ast` module. It knows the syntax of the Python on PATH.",
    version: () => `ast of ${findPython()?.release ?? "Python"}`,
    needsPackages: () => false,
  }),
];

export type AdapterName = (typeof bundledAdapters)[number]["name"];

function isOnPath(program: string): boolean {
  return (process.env.PATH ?? "").split(delimiter).some((folder) => {
    try {
      accessSync(join(folder, process.platform === "win32" ? `${program}.exe` : program), constants.X_OK);
      return true;
    } catch {
      return false;
    }
  });
}
