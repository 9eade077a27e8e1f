import { TreemillError } from "../../core/errors.js";
import { PARTLY_PARSED } from "../../dataset/metadata.js";
import type { GraphOptions, ProgramGraph } from "../../dataset/graph.js";
import type { SampleFlow } from "../../dataset/sample.js";
import type { Notices } from "../../languages/parsers.js";
import { languageNamed } from "../../languages/registry.js";
import { SampleMiner } from "../sample-miner.js";
import { resolveSettings } from "../settings/resolve.js";
import type { SettingsInput } from "../settings/types.js";

export interface ProgramGraphOptions extends Partial<GraphOptions>, Notices {
  readonly language: string;
  /** A mining config, for the parser, the mask and compression. */
  readonly config?: SettingsInput;
}

/** The graph of the first function in the code, or of its bare statements, as the storage `graph` would write it. */
export async function programGraph(code: string, options: ProgramGraphOptions): Promise<ProgramGraph> {
  const { language, config, onNotice, onWarning, ...ofGraph } = options;
  const label = { name: "function name", constructors: true };
  const settings = await resolveSettings({ label, ...config, storage: { name: "graph", ...ofGraph } });
  const miner = await SampleMiner.open(settings, languageNamed(language).name, { onNotice, onWarning });
  const results = await miner.mineText(code).finally(() => miner.close());
  const first =
    results.find((result) => !("skipped" in result) || result.skipped.reason !== PARTLY_PARSED) ?? results.at(0);
  if (first && "sample" in first)
    return (first.sample.flow as SampleFlow).graphOf(
      first.sample,
      miner.steps.storages[0].options as unknown as GraphOptions,
    );
  const cause = !first
    ? "it holds no function"
    : "drop" in first
      ? first.drop
      : `${first.skipped.reason}: ${first.skipped.message}`;
  throw new TreemillError(`The code has no graph: ${cause}.`);
}
