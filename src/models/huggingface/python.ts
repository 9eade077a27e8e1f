// The Python that runs Hugging Face models: the user's own, with a folder in the cache for the packages that it lacks.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { TreemillError } from "../../core/errors.js";
import { packageRoot } from "../../core/package.js";
import { cacheFolder } from "../../runtime/cache.js";
import type { Command } from "../../runtime/child.js";
import { fingerprint, installOnce } from "../../runtime/install-once.js";
import { pythonProgram } from "../../runtime/python.js";
import { runProgram } from "../../runtime/run-program.js";

const ADAPTERS = join(packageRoot, "adapters", "python");
const REQUIREMENTS = join(ADAPTERS, "huggingface_adapter", "requirements.txt");
const ifMissing = "Install Python 3.10 or later, with pip (on Debian and Ubuntu, python3 and python3-pip).";

/** What pip would install. */
interface PipReport {
  readonly install: readonly { readonly metadata: { readonly name: string; readonly version: string } }[];
}

/** Each environment has its own, since each lacks other packages. */
async function packagesFolder(python: string): Promise<string> {
  const environment = await runProgram(python, ["-c", "import sys; print(sys.prefix, sys.version)"], { ifMissing });
  return join(cacheFolder(), "huggingface", fingerprint([REQUIREMENTS], environment));
}

/** Leaves the environment as it is, and uses its PyTorch, which is large and may be built for the user's GPU. */
export async function installHuggingFace(onNotice?: (message: string) => void): Promise<string> {
  const python = pythonProgram();
  const folder = await packagesFolder(python);
  await installOnce(folder, async (scratch) => {
    const quiet = ["--quiet", "--no-input", "--disable-pip-version-check", "--only-binary=:all:"];
    const pip = (...args: string[]): Promise<string> =>
      runProgram(python, ["-m", "pip", "install", ...quiet, ...args], { cwd: scratch, ifMissing });
    const report = await pip("--dry-run", "--report", "-", "--requirement", REQUIREMENTS).catch((error: unknown) => {
      if (!(error instanceof TreemillError)) throw error;
      throw new TreemillError(`${error.message}\nThis needs Python 3.10 or later, with pip 23 or later.`);
    });
    const lacking = (JSON.parse(report) as PipReport).install.map(({ metadata }) => metadata);
    if (lacking.length === 0) return;
    onNotice?.(`Installing what ${python} lacks, with pip: ${lacking.map(({ name }) => name).join(", ")}`);
    await pip("--no-user", "--no-deps", "--target", scratch, ...lacking.map((own) => `${own.name}==${own.version}`));
  });
  return folder;
}

/** Starts adapters/python/huggingface.py. */
export async function adapterCommand(args: readonly string[], python = pythonProgram()): Promise<Command> {
  const folder = await packagesFolder(python);
  const PYTHONPATH = [folder, process.env.PYTHONPATH].filter(Boolean).join(delimiter);
  return {
    argv: [python, "-B", "-X", "utf8", join(ADAPTERS, "huggingface.py"), ...args],
    env: existsSync(folder) ? { PYTHONPATH } : {},
    ifMissing,
  };
}
