import { SkipError, TreemillError } from "../core/errors.js";
import type { Origin, Sample } from "../dataset/sample.js";
import { findNameUses } from "../parsers/name-uses.js";
import { splitFunctions, type FunctionInfo } from "../parsers/splitter.js";
import { compress } from "../tree/compress.js";
import { escapeLabel } from "../tree/escape.js";
import { DROP, project } from "../tree/projection.js";
import type { TokenTable } from "../tree/token-table.js";
import type { Tree } from "../tree/tree.js";
import type { Settings } from "./config/types.js";
import type { Labelled, LabelResult } from "./labels/label.js";
import type { ParsedFile } from "./parsed-file.js";
import { stepFailure, type Steps } from "./steps.js";

/** A function or a whole file, on its way to becoming a sample. */
export interface Candidate {
  readonly id: string;
  readonly function: FunctionInfo | null;
}

export interface Dropped {
  /** The filter's name, or the label's reason. */
  readonly drop: string;
}

export interface SamplerSetup {
  readonly settings: Settings;
  readonly steps: Steps;
  readonly tokens: TokenTable;
}

/** Makes the samples of one file: split, label, project, filter, compress. */
export class Sampler {
  private readonly actions: Uint8Array;

  constructor(
    private readonly setup: SamplerSetup,
    private readonly source: Origin & { readonly file: string },
    private readonly parsed: ParsedFile,
  ) {
    this.actions = parsed.syntax.actions(parsed.tree, setup.settings.parser);
  }

  candidates(): Candidate[] {
    const { path } = this.source;
    const { tree, syntax, lines } = this.parsed;
    if (this.setup.steps.label.step.unit === "file") return [{ id: path, function: null }];
    return splitFunctions(tree, syntax).map((info) => {
      if (info.name !== "" && tree.start[info.nameNode.index] === tree.end[info.nameNode.index]) {
        throw new TreemillError(
          `The parser gave no range for the name "${info.name}" in ${path}. Labels of functions need ranges.`,
        );
      }
      const { l, c } = lines.position(tree.start[info.nameNode.index]);
      return { id: `${path}:${l}:${c}`, function: info };
    });
  }

  /** Throws a SkipError for a candidate that is damaged. */
  sample(candidate: Candidate): Sample | Dropped {
    const { settings, tokens } = this.setup;
    const { path, project, language } = this.source;
    const root = candidate.function?.node.index ?? 0;
    const encodingError = this.parsed.encodingErrorIn(root);
    if (encodingError) throw new SkipError("encoding", encodingError);
    const syntaxError = this.parsed.syntaxErrorIn(root);
    if (syntaxError && settings.parser.onSyntaxError !== "keep") throw new SkipError("syntax error", syntaxError);

    const labelled = this.label(candidate);
    if ("drop" in labelled) return labelled;
    const sample: Sample = {
      id: candidate.id,
      label: labelled.normalize ? tokens.normalize(labelled.label) : escapeLabel(labelled.label),
      writtenLabel: labelled.label,
      path,
      project,
      language,
      tree: this.project(root, candidate.function, labelled),
      hidden: this.hiddenIn(root, labelled),
      function: candidate.function,
      hasSyntaxError: syntaxError !== undefined,
      lines: this.parsed.lines,
      tokens,
    };
    return this.filter(sample) ?? (settings.compressBeforeSaving ? { ...sample, tree: compress(sample.tree) } : sample);
  }

  private label({ id, function: info }: Candidate): Labelled | Dropped {
    const { step, options } = this.setup.steps.label;
    const { path, project, language, file } = this.source;
    try {
      return checkLabel(
        step.label(
          { path, project, language, file, fileTree: this.parsed.tree, syntax: this.parsed.syntax, function: info },
          options,
        ),
      );
    } catch (error) {
      throw stepFailure(step, id, error);
    }
  }

  private project(root: number, info: FunctionInfo | null, { mask, hide = [] }: Labelled): Tree {
    const { actions } = this;
    const masked = info && mask ? findNameUses(info, this.parsed.syntax, mask) : [];
    const usual = hide.map((node) => actions[node]);
    for (const node of hide) actions[node] = DROP;
    const tree = project(this.parsed.tree, root, actions, masked);
    hide.forEach((node, at) => (actions[node] = usual[at]));
    return tree;
  }

  private hiddenIn(root: number, { hide = [] }: Labelled): [number, number][] {
    const { tree, syntax } = this.parsed;
    const { actions } = this;
    const last = root + tree.size[root];
    const nodes = hide.filter((node) => node > root && node < last && actions[node] !== DROP);
    for (let node = root + 1; node < last; node++) {
      if (actions[node] === DROP && syntax.isComment(tree, node)) nodes.push(node);
    }
    return nodes
      .map((node): [number, number] => [tree.start[node], tree.end[node]])
      .sort(([one], [other]) => one - other);
  }

  private filter(sample: Sample): Dropped | undefined {
    for (const { step, options } of this.setup.steps.filters) {
      try {
        const verdict: unknown = step.keep(sample, options);
        if (verdict instanceof Promise) throw new Error("keep() must not be async");
        if (!verdict) return { drop: step.name };
      } catch (error) {
        throw stepFailure(step, sample.id, error);
      }
    }
    return undefined;
  }
}

/** A plugin in plain JavaScript may return anything. */
function checkLabel(result: LabelResult | undefined): Labelled | Dropped {
  const labelled = typeof result === "string" ? { label: result } : (result ?? { label: "" });
  if (typeof labelled === "object" && "drop" in labelled) return labelled;
  if (typeof labelled.label !== "string") throw new Error("label() must return a string, { label }, { drop } or null");
  return labelled.label === "" ? { drop: "no label" } : labelled;
}
