package treemill;

/** The parser does not accept the file. */
final class SyntaxError extends Exception {
  private static final long serialVersionUID = 1;

  SyntaxError(int line, int column, String problem) {
    super("line " + line + ", column " + column + ": " + problem, null, false, false);
  }

  static SyntaxError at(String text, int offset, String problem) {
    String before = text.substring(0, Math.max(0, Math.min(offset, text.length())));
    int line = 1 + (int) before.chars().filter(character -> character == '\n').count();
    return new SyntaxError(line, before.length() - before.lastIndexOf('\n'), problem);
  }
}
