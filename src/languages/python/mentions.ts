import type { MentionRules } from "../../parsers/mention-rules.js";

export const mentions: MentionRules = {};
