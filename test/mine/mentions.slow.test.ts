import { describeMentions } from "./mention-cases.js";

describeMentions((parser) => parser !== "tree_sitter");
