// Finds a function's mentions with no types to go by. Each leaf that has its name must be surely a mention, or surely
// none. Another file that has the word may be using it.
import { groupBy, oncePer } from "../../../core/memo.js";
import type { FunctionInfo } from "../../../parsers/splitter.js";
import type { Code, NamedFunction } from "../../../transform/code.js";
import { ANY_WORD } from "../../../transform/name-index.js";
import {
  ANOTHER_CLASS,
  IN_A_STRING,
  IS_CALLED_BY_NAME,
  MAY_OVERRIDE,
  reflectionHazard,
  UNKNOWN_MEMBER,
  USED_ELSEWHERE,
} from "../../../transform/reasons.js";
import type { TreeNode } from "../../../tree/tree.js";
import { holds } from "../nodes.js";
import { firstHazard, wordOf, type Check, type Named, type Nodes } from "./checks.js";
import { classesOfLibraries, FOLDED, hasBases } from "./uses.js";

/** The class that some code belongs to. A method that is given without its class has one with no name. */
export interface Owner {
  /** The same for all the code in which `this` is one class's. */
  readonly key: string | number;
  readonly name?: string;
}

export interface Definition {
  /** Undefined for a function that is no method. */
  readonly owner?: Owner;
  /** A function that is no method is visible in this node alone. By default the whole file. */
  readonly container?: TreeNode;
  /** No other package or class may call it. */
  readonly isPrivate: boolean;
  /** No other file can call it. */
  readonly isHidden?: boolean;
  /** It cannot override or implement a method of a class that was not given. */
  readonly overridesNothing?: boolean;
  readonly hazard?: string;
}

export interface Defined extends Named, Definition {
  /** Its overloads and prototypes. */
  readonly infos: readonly FunctionInfo[];
}

export interface FunctionRules {
  /** Undefined for a function that is no site. */
  readonly describe: (code: Code, info: FunctionInfo) => Definition | undefined;
  readonly ownerOf: (code: Code, node: TreeNode) => Owner | undefined;
  /** What the name is a member of, as `a` in `a.f`. */
  readonly receiverOf?: (name: TreeNode) => TreeNode | undefined;
  /** Whether a member with this receiver is the method. By default the receiver must be `this` or the class's name. */
  readonly isOwnReceiver?: (receiver: TreeNode, defined: Definition, code: Code) => boolean | undefined;
  /** Whether a receiver is `this`. */
  readonly isThis: (receiver: TreeNode, code: Code) => boolean;
  /** `f()` can mean `this.f()`. */
  readonly hasImplicitThis?: boolean;
  /** `a.f` or `a::f` can be a function that is no method. */
  readonly hasQualifiedFunctions?: boolean;
  /** Names without a receiver that mean a function, besides the free names of the scopes' rules. */
  readonly calls?: Nodes;
  /** Names that never mean a function, such as labels. */
  readonly unrelated?: Nodes;
  /** The runtime or a library calls such a function or method, and no code of the program names it. */
  readonly calledByName: { readonly functions?: RegExp; readonly methods?: RegExp };
  /** A string can name a function. */
  readonly hasReflection?: boolean;
  readonly ignoresCase?: boolean;
  readonly checks?: readonly Check<Defined>[];
}

const UNKNOWN_USE = "its name is used in a way that may or may not mean it";

const freeNames = oncePer(({ variables }: Code) => new Set(variables.names.filter((at) => !variables.byLeaf.has(at))));
const foldedSpellings = oncePer(({ tree }: Code) => groupBy(tree.root.leaves(), ({ text }) => text.toLowerCase()));

export function findFunctions(code: Code, rules: FunctionRules): NamedFunction[] {
  const described = code.functions.flatMap((info) => {
    const definition = info.nameNode.isLeaf && !info.isConstructor ? rules.describe(code, info) : undefined;
    // The scopes resolve some functions' names, as they do a variable's.
    const variable = code.variables.byLeaf.get(info.nameNode.index);
    return definition && /\p{L}/u.test(info.name) ? { info, definition, variable } : [];
  });
  const byName = groupBy(described, ({ info, variable }) => variable ?? spellingOf(info.name, rules));
  return [...byName.values()]
    .flatMap((namesakes) => {
      const groups = groupBy(namesakes, ({ definition: own }) => `${own.owner?.key} ${own.container?.index}`);
      return [...groups.values()].flatMap((group) => {
        const [infos, { variable }] = [group.map(({ info }) => info), group[0]];
        if (!infos.some(({ body }) => body)) return [];
        const definition = merged(group.map((own) => own.definition));
        const found = variable
          ? { mentions: code.mentionsOf(variable), doubt: undefined }
          : groups.size > 1
            ? { mentions: [], doubt: "another function has its name" }
            : findMentions(code, rules, infos, definition);
        const [name, { mentions }] = [infos[0].nameNode, found];
        const defined = { ...definition, name, scope: code.tree.root, mentions, infos };
        const hazard = definition.hazard ?? found.doubt ?? hazardOf(code, rules, defined);
        return { name, mentions, isPrivate: definition.isPrivate, isIsolated: isHidden(code, definition), hazard };
      });
    })
    .sort((one, other) => one.name.index - other.name.index);
}

const spellingOf = (name: string, { ignoresCase }: FunctionRules): string => (ignoresCase ? name.toLowerCase() : name);

/** Overloads are renamed together, so that each call still picks the same one. */
function merged(overloads: readonly Definition[]): Definition {
  return {
    ...overloads[0],
    isPrivate: overloads.every((own) => own.isPrivate),
    isHidden: overloads.every((own) => own.isHidden),
    overridesNothing: overloads.every((own) => own.overridesNothing),
    hazard: overloads.find((own) => own.hazard)?.hazard,
  };
}

function findMentions(
  code: Code,
  rules: FunctionRules,
  infos: readonly FunctionInfo[],
  definition: Definition,
): { mentions: TreeNode[]; doubt?: string } {
  const declared = new Set(infos.map(({ nameNode }) => nameNode.index));
  const name = spellingOf(infos[0].name, rules);
  const mentions: TreeNode[] = [];
  for (const leaf of (rules.ignoresCase ? foldedSpellings(code).get(name) : code.spelled(name)) ?? []) {
    const verdict = declared.has(leaf.index) || isMention(code, rules, leaf, definition);
    if (typeof verdict === "string") return { mentions, doubt: verdict };
    if (verdict) mentions.push(leaf);
  }
  return { mentions };
}

/** A string says why it cannot be known. */
function isMention(code: Code, rules: FunctionRules, leaf: TreeNode, definition: Definition): boolean | string {
  const { owner, container } = definition;
  const isOfOwner = (): true | string => rules.ownerOf(code, leaf)?.key === owner?.key || ANOTHER_CLASS;
  if (code.variables.byLeaf.has(leaf.index) || rules.unrelated?.(code).has(leaf)) return false;
  if (/string_(?:literal_)?(?:content|fragment)$/.test(leaf.type)) return rules.hasReflection ? IN_A_STRING : false;
  const receiver = rules.receiverOf?.(leaf);
  if (receiver) {
    const isOwn = rules.isOwnReceiver?.(receiver, definition, code);
    if (isOwn !== undefined) return isOwn || UNKNOWN_MEMBER;
    if (!owner) return rules.hasQualifiedFunctions ? UNKNOWN_MEMBER : false;
    if (!receiver.isLeaf) return UNKNOWN_MEMBER;
    return rules.isThis(receiver, code) ? isOfOwner() : receiver.text === owner.name || UNKNOWN_MEMBER;
  }
  if (!freeNames(code).has(leaf.index) && !rules.calls?.(code).has(leaf)) return UNKNOWN_USE;
  if (!owner) return !container || holds(container, leaf) || UNKNOWN_USE;
  return rules.hasImplicitThis ? isOfOwner() : false;
}

/** A base or a trait may call a private method, or have an overload of it. */
function isHidden(code: Code, definition: Definition): boolean {
  return definition.isHidden === true && !hasBases(code.allUses, definition.owner?.name ?? "");
}

function hazardOf(code: Code, rules: FunctionRules, defined: Defined): string | undefined {
  const { name, owner, infos, mentions, overridesNothing } = defined;
  const word = spellingOf(wordOf(name), rules);
  if (rules.calledByName[owner ? "methods" : "functions"]?.test(name.text)) return IS_CALLED_BY_NAME;
  if (!overridesNothing && classesOfLibraries(code.allUses).has(owner?.name ?? "")) return MAY_OVERRIDE;
  const hazard = firstHazard(rules.checks, code, defined);
  if (hazard !== undefined) return hazard;
  if (!isHidden(code, defined) && code.elsewhere(rules.ignoresCase ? FOLDED : ANY_WORD, word)) return USED_ELSEWHERE;
  if (!rules.hasReflection) return undefined;
  const isUncalled = owner?.name !== undefined && mentions.length === infos.length;
  return reflectionHazard(code, word) ?? (isUncalled ? "no given file calls it, so a library may" : undefined);
}
