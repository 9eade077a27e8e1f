import { cp } from "node:fs/promises";
import { join } from "node:path";
import { messageOf, TreemillError } from "../../core/errors.js";
import { findPython, NEEDS_PYTHON, pythonProgram, type Python } from "../../runtime/python.js";
import { runProgram } from "../../runtime/run-program.js";
import { adaptersFolder, type AdapterInfo, type ParserAdapter } from "./adapter.js";

// Neither the working directory, the user's packages nor PYTHON* variables reach it, and it writes no bytecode.
const ISOLATED = ["-I", "-S", "-B", "-X", "utf8"];

interface PythonAdapter<Name extends string> extends AdapterInfo<Name> {
  /** It reads several languages, and is started with `--language=NAME`. */
  readonly takesLanguage?: boolean;
  /** Whether the pinned packages are needed on this machine. By default they are. */
  readonly needsPackages?: () => boolean;
  /** What to tell a user for whom pip finds no wheel. */
  readonly ifNoWheel?: string;
}

/** Installs into a plain folder: a virtual environment holds its own path, and so could not be moved. */
async function installPackages(
  { name, ifNoWheel }: PythonAdapter<string>,
  requirements: string,
  folder: string,
): Promise<void> {
  const pip = (...args: string[]): Promise<string> =>
    runProgram(pythonProgram(), ["-m", "pip", ...args], { cwd: folder, ifMissing: NEEDS_PYTHON });
  await pip("--version").catch((cause: unknown) => {
    throw new TreemillError(`${name} is installed with pip, which ${pythonProgram()} lacks. ${NEEDS_PYTHON}`, {
      cause,
    });
  });
  const options = ["--no-input", "--disable-pip-version-check", "--no-user", "--no-deps", "--only-binary=:all:"];
  await pip("install", ...options, "--target", folder, "--requirement", requirements).catch((cause: unknown) => {
    if (!ifNoWheel || !messageOf(cause).includes("No matching distribution")) throw cause;
    const { release, platform } = findPython() as Python;
    throw new TreemillError(`${messageOf(cause)}\n${ifNoWheel} This is ${release} (${platform}).`, { cause });
  });
}

/** The adapter in adapters/python/NAME_adapter. Its install is a folder that Python runs as a program. */
export function pythonAdapter<Name extends string>(adapter: PythonAdapter<Name>): ParserAdapter<Name> {
  const { needsPackages = () => true, takesLanguage } = adapter;
  const ownPackage = `${adapter.name}_adapter`;
  const source = (...parts: string[]): string => join(adaptersFolder, "python", ...parts);
  return {
    ...adapter,
    sources: ["python/protocol.py", `python/${ownPackage}`],
    variant: () => `${findPython()?.platform ?? ""} ${needsPackages()}`,
    async build(folder) {
      if (!findPython()) {
        throw new TreemillError(
          `${adapter.name} needs ${pythonProgram()}, which is missing or too old. ${NEEDS_PYTHON}`,
        );
      }
      if (needsPackages()) await installPackages(adapter, source(ownPackage, "requirements.txt"), folder);
      await cp(source("protocol.py"), join(folder, "protocol.py"));
      await cp(source(ownPackage), join(folder, ownPackage), { recursive: true });
      await cp(source(ownPackage, "__main__.py"), join(folder, "__main__.py"));
    },
    command: (folder, language) => ({
      argv: [pythonProgram(), ...ISOLATED, folder, ...(takesLanguage && language ? [`--language=${language}`] : [])],
    }),
    ifMissing: NEEDS_PYTHON,
  };
}
