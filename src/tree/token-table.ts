import { Pieces } from "../core/bytes.js";
import { withRoom } from "../core/int-arrays.js";
import { SequenceTable } from "../core/sequence-table.js";
import { countWords, normalizeLabel, normalizeToken, normalizeVerbatim, type Normalization } from "./normalization.js";
import { EMPTY_TOKEN, MASK_TOKEN, MASKED_TOKEN, NO_TOKEN, SOURCE_TOKEN, type Tree } from "./tree.js";

const EMPTY_ID = 0;
const MASK_ID = 1;
const FIRST_SPELLING_ID = 2;
/** No UTF-16 unit. It ends a verbatim literal's key, since other text may be spelled alike. */
const VERBATIM_MARK = 0x10000;

/**
 * Numbers the distinct spellings that a worker meets, so that each is normalized once. Looking one up makes no
 * string. Two ids may have the same normalized text.
 */
export class TokenTable {
  /** The normalized tokens, ready to write. */
  readonly pieces = new Pieces((id) => this.texts[id]);
  private readonly texts = [EMPTY_TOKEN, MASK_TOKEN];
  private readonly spellings = new SequenceTable();
  private units: Int32Array = new Int32Array(256);
  /** Each count plus one; zero until asked for. */
  private wordCounts: Int32Array = Int32Array.of(2, 2);
  private storedUnits = 0;

  constructor(readonly normalization: Normalization) {}

  /** A measure of the memory in use, in bytes. */
  get weight(): number {
    return 80 * this.texts.length + 6 * this.storedUnits;
  }

  idOf(tree: Tree, node: number): number {
    const token = tree.token[node];
    if (token === NO_TOKEN) return EMPTY_ID;
    if (token === SOURCE_TOKEN) return this.intern(tree.text, tree.start[node], tree.end[node], false);
    if (token === MASKED_TOKEN) return MASK_ID;
    const spelling = tree.tokenOf(node) ?? "";
    return this.intern(spelling, 0, spelling.length, tree.isVerbatim(node));
  }

  text(id: number): string {
    return this.texts[id];
  }

  normalize(label: string): string {
    return normalizeLabel(label, this.normalization);
  }

  /** The number of words in a node's token. */
  countWords(tree: Tree, node: number): number {
    const id = this.idOf(tree, node);
    this.wordCounts = withRoom(this.wordCounts, id + 1);
    this.wordCounts[id] ||= 1 + Math.max(1, countWords(tree.tokenOf(node) ?? "", this.normalization));
    return this.wordCounts[id] - 1;
  }

  private intern(text: string, start: number, end: number, isVerbatim: boolean): number {
    const length = end - start;
    const units = (this.units = withRoom(this.units, length + 1));
    for (let at = 0; at < length; at++) units[at] = text.charCodeAt(start + at);
    units[length] = VERBATIM_MARK;
    const id = FIRST_SPELLING_ID + this.spellings.intern(units, isVerbatim ? length + 1 : length);
    if (id === this.texts.length) this.add(text.slice(start, end), isVerbatim);
    return id;
  }

  private add(spelling: string, isVerbatim: boolean): void {
    // V8 keeps a long slice as a pointer into its source, which would keep the whole file alive.
    const own = spelling.length < 13 ? spelling : Buffer.from(spelling).toString();
    this.texts.push((isVerbatim ? normalizeVerbatim : normalizeToken)(own, this.normalization));
    this.storedUnits += spelling.length;
  }
}
