import { messageOf } from "../../core/errors.js";
import { defineFilter } from "./filter.js";

const compiled = new Map<string, RegExp>();

/** `/^get/i` is a regular expression. Anything else is a wildcard for the whole label, in upper or lower case. */
function compile(pattern: string): RegExp {
  const [, source, flags] = /^\/(.+)\/([isu]*)$/.exec(pattern) ?? [];
  if (source) return new RegExp(source, flags);
  if (/^\^|\$$|\.[*+]|[\\[(]/.test(pattern)) {
    throw new Error(`"${pattern}" could be a wildcard or a regular expression. Write one as get*, the other as /^get/`);
  }
  const literal = pattern.replace(/[$()+.[\]^{|}]/g, "\\$&");
  return new RegExp(`^${literal.replaceAll("?", ".").replaceAll("*", ".*")}$`, "isu");
}

export const byLabel = defineFilter({
  name: "by label",
  description:
    "Keeps or drops samples by label, as stored (`get|name`) or as written (`getName`). A pattern is a wildcard for the whole label in upper or lower case (`get*`), or a regular expression between slashes (`/^get/`).",
  options(z) {
    const patterns = z.array(
      z.string().superRefine((pattern, context) => {
        try {
          compile(pattern);
        } catch (error) {
          context.addIssue(messageOf(error));
        }
      }),
    );
    return {
      include: patterns.default([]).describe("If not empty, only labels that match one of these patterns are kept."),
      exclude: patterns.default([]).describe("Labels that match one of these patterns are dropped."),
    };
  },
  keep({ label, writtenLabel }, { include, exclude }) {
    const matches = (pattern: string): boolean => {
      const expression = compiled.get(pattern) ?? compile(pattern);
      compiled.set(pattern, expression);
      return expression.test(label) || expression.test(writtenLabel);
    };
    return (include.length === 0 || include.some(matches)) && !exclude.some(matches);
  },
});
