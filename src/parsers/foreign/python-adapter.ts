import { spawnSync } from "node:child_process";
import { cp } from "node:fs/promises";
import { join } from "node:path";
import { TreemillError } from "../../core/errors.js";
import { runProgram } from "../../runtime/run-program.js";
import { adaptersFolder, type AdapterInfo, type ParserAdapter } from "./adapter.js";

const PYTHON = "python3";
// Neither the working directory, the user's packages nor PYTHON* variables reach it, and it writes no bytecode.
const ISOLATED = ["-I", "-S", "-B", "-X", "utf8"];
const NEEDS_PYTHON = "Install Python 3.9 or later, with pip (on Debian and Ubuntu, python3 and python3-pip).";
const DESCRIBE = `import platform, sys, sysconfig
if sys.version_info < (3, 9): sys.exit(1)
print(sys.implementation.cache_tag, sysconfig.get_platform())
print(platform.python_implementation(), platform.python_version())`;

interface PythonAdapter<Name extends string> extends AdapterInfo<Name> {
  /** It reads several languages, and is started with `--language=NAME`. */
  readonly takesLanguage?: boolean;
  /** Whether the pinned packages are needed on this machine. By default they are. */
  readonly needsPackages?: () => boolean;
}

/** Both are "" without a usable Python. */
interface Interpreter {
  /** What a compiled wheel depends on. */
  readonly platform: string;
  /** Such as `CPython 3.13.1`. */
  readonly release: string;
}

let interpreter: Interpreter | undefined;

/** Runs Python once to ask, since the path of a version manager's shim does not tell. */
export function describeInterpreter(): Interpreter {
  if (interpreter === undefined) {
    const { status, stdout } = spawnSync(PYTHON, [...ISOLATED, "-c", DESCRIBE], { encoding: "utf8" });
    const [platform = "", release = ""] = status === 0 ? stdout.split(/\r?\n/) : [];
    interpreter = { platform, release };
  }
  return interpreter;
}

/** Installs into a plain folder: a virtual environment holds its own path, and so could not be moved. */
async function installPackages(name: string, requirements: string, folder: string): Promise<void> {
  const pip = (...args: string[]): Promise<string> =>
    runProgram(PYTHON, ["-m", "pip", ...args], { cwd: folder, ifMissing: NEEDS_PYTHON });
  await pip("--version").catch((cause: unknown) => {
    throw new TreemillError(`${name} is installed with pip, which ${PYTHON} lacks. ${NEEDS_PYTHON}`, { cause });
  });
  const options = ["--no-input", "--disable-pip-version-check", "--no-user", "--no-deps", "--only-binary=:all:"];
  await pip("install", ...options, "--target", folder, "--requirement", requirements);
}

/** The adapter in adapters/python/NAME_adapter. Its install is a folder that Python runs as a program. */
export function pythonAdapter<Name extends string>(adapter: PythonAdapter<Name>): ParserAdapter<Name> {
  const { needsPackages = () => true, takesLanguage } = adapter;
  const ownPackage = `${adapter.name}_adapter`;
  const source = (...parts: string[]): string => join(adaptersFolder, "python", ...parts);
  return {
    ...adapter,
    sources: ["python/protocol.py", `python/${ownPackage}`],
    variant: () => `${describeInterpreter().platform} ${needsPackages()}`,
    async build(folder) {
      if (!describeInterpreter().platform) {
        throw new TreemillError(`${adapter.name} needs ${PYTHON}, which is missing or too old. ${NEEDS_PYTHON}`);
      }
      if (needsPackages()) await installPackages(adapter.name, source(ownPackage, "requirements.txt"), folder);
      await cp(source("protocol.py"), join(folder, "protocol.py"));
      await cp(source(ownPackage), join(folder, ownPackage), { recursive: true });
      await cp(source(ownPackage, "__main__.py"), join(folder, "__main__.py"));
    },
    command: (folder, language) => ({
      argv: [PYTHON, ...ISOLATED, folder, ...(takesLanguage && language ? [`--language=${language}`] : [])],
    }),
    ifMissing: NEEDS_PYTHON,
  };
}
