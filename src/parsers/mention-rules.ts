/** How a language mentions a function, a type or a package. They hold under every parser. */
export type MentionRules = Readonly<Record<string, never>>;
