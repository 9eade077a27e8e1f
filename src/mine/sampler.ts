import { SkipError } from "../core/errors.js";
import { countBelow } from "../core/int-arrays.js";
import { lazily } from "../core/memo.js";
import type { Sample } from "../dataset/sample.js";
import type { Masking } from "../parsers/mentions/masking.js";
import { maskOf } from "../parsers/name-uses.js";
import { compress } from "../tree/compress.js";
import { escapeLabel } from "../tree/escape.js";
import { DROP, project } from "../tree/projection.js";
import type { TokenTable } from "../tree/token-table.js";
import type { Tree } from "../tree/tree.js";
import { findFragments, type CodeFragment } from "./fragments.js";
import type { Settings } from "./settings/types.js";
import type { Label, Labelled, LabelResult } from "./labels/label.js";
import { MentionFinder } from "./mention-finder.js";
import type { ParsedFile } from "./parsed-file.js";
import { indentationOf, layoutOf } from "./sample-layout.js";
import type { Parsable } from "../inputs/source.js";
import { stepFailure, type Steps } from "./steps.js";

export interface Dropped {
  /** The filter's name, or the label's reason. */
  readonly drop: string;
}

export interface SamplerSetup {
  /** With the parser's settings for the source's language. */
  readonly settings: Settings;
  readonly steps: Steps;
  readonly tokens: TokenTable;
  /** Replaces the label's own unit. */
  readonly unit?: Label["unit"];
  /** For samples that a model is asked about: code without a docstring or a label column still gives one. */
  readonly mayLackLabel?: boolean;
}

/** Makes the samples of one file: split, label, project, filter, compress. */
export class Sampler {
  private readonly actions: Uint8Array;
  private punctuatedActions?: Uint8Array;
  /** The comments and docstrings that are dropped, ascending, and the stretch of text of each. */
  private readonly proseNodes: Int32Array;
  private readonly prose: [number, number][];
  private readonly mentions: MentionFinder;

  constructor(
    private readonly setup: SamplerSetup,
    private readonly source: Parsable,
    private readonly parsed: ParsedFile,
  ) {
    const prose: number[] = [];
    this.actions = parsed.syntax.actions(parsed.tree, setup.settings.parser, prose);
    this.proseNodes = outermost(
      parsed.tree,
      Int32Array.from(prose.filter((node) => this.actions[node] === DROP)).sort(),
    );
    this.prose = Array.from(this.proseNodes, (node) => stretchOf(parsed.tree, node));
    this.mentions = new MentionFinder(
      { tree: parsed.tree, syntax: parsed.syntax, actions: this.actions },
      source,
      setup.settings.preset === "astminer",
    );
  }

  fragments(): CodeFragment[] {
    return findFragments(this.setup.unit ?? this.setup.steps.label.step.unit, this.source, this.parsed);
  }

  /** Throws a SkipError for a fragment that is damaged. */
  sample(fragment: CodeFragment): Sample | Dropped {
    if (fragment.drop) return { drop: fragment.drop };
    const { settings, tokens } = this.setup;
    const { path, project, language, row } = this.source;
    const { root } = fragment;
    const encodingError = this.parsed.encodingErrorIn(root);
    if (encodingError) throw new SkipError("encoding", encodingError);
    const syntaxError = this.parsed.syntaxErrorIn(fragment.functions ? 0 : root);
    if (syntaxError && settings.parser.onSyntaxError !== "keep") throw new SkipError("syntax error", syntaxError);
    if (fragment.damage) throw new SkipError("damaged", fragment.damage);

    const labelled = this.label(fragment);
    if ("drop" in labelled) return labelled;
    const garbled = this.parsed.encodingErrorInLabel(labelled.label);
    if (garbled) throw new SkipError("encoding", garbled);
    const { mentions, masking } = this.mentions.find(fragment, labelled);
    const sample: Sample = {
      id: fragment.id,
      label: labelled.normalize ? tokens.normalize(labelled.label) : escapeLabel(labelled.label),
      writtenLabel: labelled.written ?? labelled.label,
      path,
      project,
      language,
      tree: this.project(root, labelled, masking, this.actions),
      punctuated: () => this.project(root, labelled, masking, this.keepingPunctuation()),
      masked: mentions,
      surroundings: () => ({
        ...this.mentions.surroundingsOf(fragment),
        indentation: indentationOf(this.parsed, this.source, fragment),
      }),
      layout: lazily(() =>
        layoutOf(this.parsed, this.source, fragment, this.actions, this.proseHiddenIn(fragment, labelled)),
      ),
      columns: settings.carry && (row?.columns ?? Object.fromEntries(settings.carry.map((name) => [name, null]))),
      hidden: lazily(() => this.hiddenIn(root, labelled)),
      function: fragment.function,
      hasSyntaxError: syntaxError !== undefined,
      lines: this.parsed.lines,
      tokens,
      flow: this.parsed.flow?.ofSample(),
    };
    return this.filter(sample) ?? (settings.compressBeforeSaving ? { ...sample, tree: compress(sample.tree) } : sample);
  }

  private label({ id, function: info }: CodeFragment): Labelled | Dropped {
    const { step, options } = this.setup.steps.label;
    const { path, project, language, file, row } = this.source;
    const { tree: fileTree, syntax } = this.parsed;
    try {
      const labelled = checkLabel(
        step.label({ path, project, language, file, row, fileTree, syntax, function: info }, options),
      );
      const isUnknown =
        "drop" in labelled && this.setup.mayLackLabel && (step.canBeAbsent || (step.unit === "function" && !info));
      return isUnknown ? { label: "", mask: maskOf(options.mask) } : labelled;
    } catch (error) {
      throw stepFailure(step, id, error);
    }
  }

  private keepingPunctuation(): Uint8Array {
    const { tree, syntax } = this.parsed;
    return (this.punctuatedActions ??= syntax.actions(tree, { ...this.setup.settings.parser, punctuation: "keep" }));
  }

  private project(root: number, { hide }: Labelled, masking: Masking, actions: Uint8Array): Tree {
    if (!hide && !masking.dropped) return project(this.parsed.tree, root, actions, masking);
    const dropped = [...(hide ?? []), ...(masking.dropped ?? [])];
    const usual = dropped.map((node) => actions[node]);
    for (const node of dropped) actions[node] = DROP;
    const tree = project(this.parsed.tree, root, actions, masking);
    // The file's other samples keep the hidden nodes.
    dropped.forEach((node, at) => (actions[node] = usual[at]));
    return tree;
  }

  private hiddenIn(root: number, { hide }: Labelled): [number, number][] {
    const { tree } = this.parsed;
    const last = root + tree.size[root];
    const prose = this.prose.slice(countBelow(this.proseNodes, root + 1), countBelow(this.proseNodes, last));
    if (!hide) return prose;
    const nodes = hide.filter((node) => node > root && node < last && this.actions[node] !== DROP);
    return [...prose, ...nodes.map((node) => stretchOf(tree, node))].sort(([one], [other]) => one - other);
  }

  private proseHiddenIn({ root, function: info }: CodeFragment, { hide = [] }: Labelled): number[] {
    const last = root + this.parsed.tree.size[root];
    const dropped = this.proseNodes.subarray(countBelow(this.proseNodes, root + 1), countBelow(this.proseNodes, last));
    return [...dropped, ...hide.filter((node) => node === info?.docNode?.index && this.actions[node] !== DROP)];
  }

  private filter(sample: Sample): Dropped | undefined {
    for (const { step, options } of this.setup.steps.filters) {
      if (step.needsFunction && !sample.function) return { drop: "not one function" };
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

const stretchOf = ({ start, end }: Tree, node: number): [number, number] => [start[node], end[node]];

function outermost({ size }: Tree, ascending: Int32Array): Int32Array {
  let next = 0;
  return ascending.filter((node) => node >= next && (next = node + size[node]));
}

/** A plugin in plain JavaScript may return anything. */
function checkLabel(result: LabelResult | undefined): Labelled | Dropped {
  const labelled = typeof result === "string" ? { label: result } : (result ?? { label: "" });
  if (typeof labelled === "object" && "drop" in labelled) return labelled;
  if (typeof labelled.label !== "string") throw new Error("label() must return a string, { label }, { drop } or null");
  return labelled.label === "" ? { drop: "no label" } : labelled;
}
