// Writes a graph as one line of JSON. Through `JSON.stringify`, that would cost as much as finding its edges.
import { COMMA, Pieces, type ByteWriter } from "../../core/bytes.js";
import type { EdgeKind, ProgramGraph } from "../graph.js";
import { jsonLine } from "./json-line.js";

/** It remembers each string that it has written, so use one for a batch, and not for a whole dataset. */
export class GraphLineWriter {
  private readonly ids = new Map<string, number>();
  private readonly texts: string[] = [];
  private readonly quoted = new Pieces((id) => jsonLine(this.texts[id]));

  write(id: string, label: string, graph: ProgramGraph, out: ByteWriter): void {
    const level = graph.level ? `,"level":"${graph.level}"` : "";
    out.text(`{"id":${jsonLine(id)},"label":${jsonLine(label)}${level},"types":[`);
    this.strings(graph.types, out);
    writeAscii('],"tokens":[', out);
    this.strings(graph.tokens, out);
    writeAscii('],"lines":[', out);
    writeNumbers(graph.lines, out);
    writeAscii('],"edges":{', out);
    let isFirst = true;
    for (const kind in graph.edges) {
      const ends = graph.edges[kind as EdgeKind] as readonly number[][];
      if (!isFirst) out.byte(COMMA);
      isFirst = false;
      this.string(kind, out);
      writeAscii(":[[", out);
      writeNumbers(ends[0], out);
      writeAscii("],[", out);
      writeNumbers(ends[1], out);
      writeAscii("]]", out);
    }
    writeAscii(graph.hasSyntaxError ? '},"hasSyntaxError":true' : "}", out);
    writeAscii(graph.unknownForms ? `,"unknownForms":${graph.unknownForms}}\n` : "}\n", out);
  }

  private strings(texts: readonly string[], out: ByteWriter): void {
    for (let at = 0; at < texts.length; at++) {
      if (at > 0) out.byte(COMMA);
      this.string(texts[at], out);
    }
  }

  private string(text: string, out: ByteWriter): void {
    let id = this.ids.get(text);
    if (id === undefined) this.ids.set(text, (id = this.texts.push(text) - 1));
    out.piece(this.quoted, id);
  }
}

function writeNumbers(numbers: readonly number[], out: ByteWriter): void {
  for (let at = 0; at < numbers.length; at++) {
    if (at > 0) out.byte(COMMA);
    out.decimal(numbers[at]);
  }
}

/** For a few signs, where a call into Node's encoder would cost more than copying. */
function writeAscii(text: string, out: ByteWriter): void {
  for (let at = 0; at < text.length; at++) out.byte(text.charCodeAt(at));
}
