import type { TreeNode } from "../tree/tree.js";
import type { Code } from "./code.js";
import type { Edit } from "./edits.js";

export interface KindOptions {
  /** For rename-method. */
  readonly privateOnly?: boolean;
  /** Names that no renaming may change, such as those that other files reach by reflection. */
  readonly keep?: readonly string[];
  /** For insert-try-catch: the catch prints and goes on, which changes what a program does. */
  readonly swallow?: boolean;
}

/** Names that the code has nowhere. A site and its twin on a pair's other side get the same. */
export interface Naming {
  /** For a site that renames. */
  readonly newName: string;
  /** Close to `wanted`, and this site's alone. */
  readonly own: (wanted: string) => string;
  /** The same at every site. */
  readonly shared: (wanted: string) => string;
}

export type Rewrite = (naming: Naming) => Edit[];

/** A place where a transformation might apply. */
export interface Site {
  readonly node: TreeNode;
  /** By which it is found on a pair's other side. */
  readonly key: string;
  /** Or why the meaning might not be kept. */
  readonly rewrite: Rewrite | string;
  /** For a site that renames: the leaves that have the name. */
  readonly mentions?: readonly TreeNode[];
}

export interface Transformation {
  readonly name: string;
  readonly description: string;
  readonly languages: readonly string[];
  /** In source order. */
  sites(code: Code, options: KindOptions): Site[];
}
