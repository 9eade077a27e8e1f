import { grouped, plural } from "../../core/counting.js";
import { markup, type Html } from "../../report/html.js";
import type { DrawnTree, DrawnExample } from "./types.js";

// Past this, a drawing is too wide for one column.
const MOST_LEVELS = 14;

export function exampleSection({ id, label, source, trees }: DrawnExample, unit: string): Html {
  return markup`<h2 id="example">One ${unit} under each parser</h2>
<p><code>${id}</code>, labelled <code>${label}</code>. Tokens are shown as the datasets hold them.</p>
<pre>${source}</pre>
<div class="drawings">${trees.map(drawing)}</div>`;
}

function drawing({ parser, size, nodes }: DrawnTree): Html {
  const children = nodes.map((): Html[] => []);
  let root = markup``;
  // Backwards, so that a node's children are drawn before it.
  for (const [node, { type, token, parent }] of [...nodes.entries()].reverse()) {
    // A compressed node's type is long, and may break between its parts.
    const parts = type.split(/(?<=\|)/).map((part, at) => markup`${at > 0 && markup`<wbr>`}${part}`);
    const below = children[node].length > 0 && markup`<ul>${children[node]}</ul>`;
    const item = markup`<li>${parts}${token !== null && markup` <b>${token}</b>`}${below}</li>`;
    if (parent < 0) root = item;
    else children[parent].unshift(item);
  }
  const levels: number[] = [];
  for (const { parent } of nodes) levels.push(parent < 0 ? 1 : levels[parent] + 1);
  return markup`<section class="drawing${Math.max(...levels) > MOST_LEVELS && " deep"}"><h3>${parser} <small>${plural(size, "node")}</small></h3>
<ul class="tree">${root}</ul>${size > nodes.length && markup`<p class="note">And ${grouped(size - nodes.length)} more.</p>`}</section>\n`;
}
