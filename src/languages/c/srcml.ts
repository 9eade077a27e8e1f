import type { SyntaxTable } from "../../parsers/syntax-table.js";
import { declarationRules } from "../shared/c-family/srcml.js";
import { cFamily } from "../shared/srcml.js";

export const srcml: SyntaxTable = { ...cFamily, ...declarationRules("c"), ownReceivers: [] };
