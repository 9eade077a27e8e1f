package treemill;

/** One parser, and how its trees become nodes. */
interface Mapping<Parsed> {
  /** All of the parser's own work, and none of ours. */
  Parsed parse(String text) throws SyntaxError;

  /** Adds the root first, and each parent before its children. */
  void write(Parsed parsed, Source source, Nodes nodes);
}
