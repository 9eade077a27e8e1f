import spawn from "cross-spawn";

export const NEEDS_PYTHON = "Install Python 3.9 or later, with pip (on Debian and Ubuntu, python3 and python3-pip).";

// On Windows, `python3` is often only a link to the Store, and python.org's installer may add nothing but `py`.
const usualNames = (): string[] => (process.platform === "win32" ? ["python", "py", "python3"] : ["python3", "python"]);

/** For a command that the user will run, perhaps in another environment. */
export const usualPython = (): string => usualNames()[0];

// One line, since a version manager's `.bat` file cannot pass on more.
const DESCRIBE = [
  "import platform, sys, sysconfig",
  "sys.version_info >= (3, 9) or sys.exit(1)",
  "print(sys.implementation.cache_tag, sysconfig.get_platform())",
  "print(platform.python_implementation(), platform.python_version())",
].join("; ");

export interface Python {
  /** Its name on PATH. */
  readonly program: string;
  /** What a compiled wheel depends on. */
  readonly platform: string;
  /** Such as `CPython 3.13.1`. */
  readonly release: string;
}

const foundByPath = new Map<string | undefined, Python | undefined>();

/** The first of Python's usual names that is 3.9 or later. Each is run once to ask, since a shim's path does not tell. */
export function findPython(): Python | undefined {
  const { PATH } = process.env;
  if (!foundByPath.has(PATH)) foundByPath.set(PATH, tryNames());
  return foundByPath.get(PATH);
}

/** The program to run. Where there is none, it is the name that a message should say is missing. */
export function pythonProgram(): string {
  return findPython()?.program ?? usualPython();
}

function tryNames(): Python | undefined {
  for (const program of usualNames()) {
    const { status, stdout } = spawn.sync(program, ["-I", "-S", "-B", "-c", DESCRIBE], { encoding: "utf8" });
    if (status !== 0) continue;
    const [platform, release] = stdout.split(/\r?\n/);
    if (release) return { program, platform, release };
  }
  return undefined;
}
