import { parsers } from "./parsers.js";
import { setUpAddon } from "../parsers/tree-sitter/build-addon.js";

export interface Component {
  readonly name: string;
  readonly otherNames?: readonly string[];
  /** Installs it unless it is installed, and returns its path. */
  install(): Promise<string>;
}

export const parserComponents: readonly Component[] = [
  { name: "native", otherNames: ["tree_sitter"], install: () => setUpAddon("inCache") },
  ...parsers.flatMap((parser) => {
    const install = parser.install?.bind(parser);
    return install ? [{ name: parser.name, otherNames: parser.otherNames, install: () => install({}) }] : [];
  }),
];
