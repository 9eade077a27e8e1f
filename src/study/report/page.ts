import { stringify } from "yaml";
import { grouped, megabytes, plural } from "../../core/counting.js";
import { folded, htmlTable, markup, wholePage, type Html } from "../../report/html.js";
import { costRows, percent } from "./display-tables.js";
import { modelSection } from "./page-models.js";
import { exampleSection, treesSection } from "./page-trees.js";
import type { ParserFigures, StudyReport } from "./types.js";

export async function studyPage(report: StudyReport): Promise<string> {
  const { parsers, models, samples, input, unit, example, warnings } = report;
  const split = Object.entries(samples.holdouts).map(([holdout, count]) => `${grouped(count)} ${holdout}`);
  const links = [models.length > 0 && "Models", "Trees", "Speed", "Losses", example && "Example", "Settings"];
  const modelSections = await Promise.all(models.map((model) => modelSection(model, report)));
  const title = `Parser study: ${parsers.map(({ name }) => name).join(", ")}`;
  return wholePage(
    title,
    markup`<h1>Parser study</h1>
<p>${plural(parsers.length, "parser")} on the same ${plural(samples.common, unit)}${split.length > 1 && ` (${split.join(", ")})`}, from ${plural(input.files, "file")} of ${megabytes(input.bytes)}.</p>
<nav>${links.map((title) => title && markup`<a href="#${title.toLowerCase()}">${title}</a>`)}</nav>
${findings(report)}
${warnings.map((warning) => markup`<p class="warning">${warning}</p>`)}
${models.length > 0 && markup`<h2 id="models">Models</h2>${modelSections}`}
${await treesSection(report)}
${speedSection(report)}
${lossesSection(report)}
${example && exampleSection(example, unit)}
${settingsSection(report)}`,
  );
}

function findings({ parsers, models }: StudyReport): Html {
  const range = (valueOf: (parser: ParserFigures) => number, unit: string, digits?: number): string => {
    const sorted = parsers.toSorted((one, other) => valueOf(one) - valueOf(other));
    const ends = [sorted[0], sorted[sorted.length - 1]];
    const [least, most] = ends.map((parser) => (digits ? valueOf(parser).toFixed(digits) : String(valueOf(parser))));
    return least === most ? `${least} ${unit}` : `from ${least} (${ends[0].name}) to ${most} ${unit} (${ends[1].name})`;
  };
  const modelItems = models.map(({ name, verdict, runs }) => {
    const failed = runs.filter(({ status }) => status === "failed").length;
    return markup`<li><b>${name}.</b> ${verdict}${failed > 0 && markup` <b>${failed} of ${plural(runs.length, "run")} failed.</b>`}</li>`;
  });
  return markup`<ul class="findings">${modelItems}
<li><b>Trees.</b> The median tree has ${range(({ trees }) => trees.size.median, "nodes")}.</li>
<li><b>Speed.</b> Mining takes ${range(({ speed }) => speed.seconds, "seconds", 1)}.</li>
</ul>`;
}

function speedSection(report: StudyReport): Html {
  const machines = new Set(
    report.parsers.map(({ speed }) => `${plural(speed.threads, "thread")} of ${speed.processor}`),
  );
  return markup`<h2 id="speed">Speed, memory and size</h2>
${htmlTable(costRows(report))}
<p class="note">One run of each parser, on ${[...machines].join(" or ")}, from its start to its last encoded sample. Memory includes the programs that it starts. A dataset holds the common samples, and "Samples" counts all that the parser had.</p>`;
}

function lossesSection({ parsers, samples, unit }: StudyReport): Html {
  const heading = markup`<h2 id="losses">Losses</h2>`;
  const losers = parsers.filter(({ losses }) => losses.lost > 0);
  const copies =
    samples.copies > 0 &&
    markup`<p>Dropped as copies: ${grouped(samples.copies)}. Each dataset's <code>copies.jsonl</code> lists them.</p>`;
  if (losers.length === 0)
    return markup`${heading}<p>Every parser gave the same ${plural(samples.common + samples.copies, unit)}.</p>${copies}`;
  const rows = losers.flatMap(({ name, losses }) =>
    losses.reasons.map(({ reason, count, example }, at) => [
      at === 0 && markup`${name}<br><small>${percent(losses.share)}; ${grouped(losses.lostAlone)} by it alone</small>`,
      markup`<span class="unbroken">${reason}</span><br><small>${plural(count, unit)}</small>`,
      markup`<code>${example.id}</code><br><small>${example.message}</small>`,
    ]),
  );
  const left = samples.fromAnyParser - samples.common - samples.copies;
  return markup`${heading}
<p>Of the ${plural(samples.fromAnyParser, unit)} that any parser gave, ${grouped(left)} (${percent(left / samples.fromAnyParser)}) are in no dataset, because another parser lacks them. <code>lost.jsonl</code> lists each.</p>
${htmlTable([["Parser", "Reason", "For example"], ...rows], 3)}${copies}`;
}

function settingsSection({ parsers, models, input, versions }: StudyReport): Html {
  const yaml = (value: unknown): Html => markup`<pre>${stringify(value)}</pre>`;
  return markup`<h2 id="settings">Settings</h2>
<p>Written ${new Date().toUTCString()} by treemill ${versions.treemill} on Node.js ${versions.node}, from <code>${input.paths.join(", ")}</code>. The same figures are in <code>report.json</code> and <code>tables/</code>.</p>
${parsers.map(({ name, version, settings }) => folded(`${name}: ${version}`, yaml(settings)))}
${models.map(({ name, config }) => folded(name, yaml(config)))}`;
}
