package treemill;

/** Finds, in text that a parser has accepted, the words whose places the parser does not keep. */
record Source(String text) {
  /** Where {@code word} first starts a token between two offsets, or NONE. */
  int find(String word, int from, int to) {
    boolean isSymbol = !isWordPart(word.charAt(0));
    int limit = Math.min(to, text.length()) - word.length();
    for (int at = from; 0 <= at && at <= limit; at = tokenEnd(at)) {
      if (text.startsWith(word, at)
          && !isComment(at)
          && (isSymbol || tokenEnd(at) == at + word.length())) {
        return at;
      }
    }
    return Nodes.NONE;
  }

  /** Where {@code word} last starts a token between two offsets, or NONE. */
  int findLast(String word, int from, int to) {
    int last = Nodes.NONE;
    for (int at = find(word, from, to); at != Nodes.NONE; at = find(word, tokenEnd(at), to)) {
      last = at;
    }
    return last;
  }

  /** Where {@code symbol} first stands that is in no bracket opened since {@code from}, or NONE. */
  int findUnnested(String symbol, int from, int to) {
    int depth = 0;
    for (int at = from; 0 <= at && at < to; at = tokenEnd(at)) {
      if (depth == 0 && text.startsWith(symbol, at)) {
        return at;
      }
      char mark = text.charAt(at);
      depth += "([{".indexOf(mark) >= 0 ? 1 : ")]}".indexOf(mark) >= 0 ? -1 : 0;
    }
    return Nodes.NONE;
  }

  /** The places of the two semicolons in the head of a {@code for} statement. */
  int[] semicolonsOfFor(int start, int end) {
    int first = findUnnested(";", find("(", start, end) + 1, end);
    return new int[] {first, findUnnested(";", first + 1, end)};
  }

  /** Where a word starts that is the last thing before {@code end}, or NONE. */
  int ending(String word, int end) {
    return text.startsWith(word, end - word.length()) ? end - word.length() : Nodes.NONE;
  }

  /** Where a word starts that only white space parts from {@code offset}, or NONE. */
  int before(String word, int offset) {
    int end = offset;
    while (end > 0 && Character.isWhitespace(text.charAt(end - 1))) {
      end--;
    }
    return ending(word, end);
  }

  boolean isComment(int at) {
    return text.charAt(at) == '/' && (text.startsWith("/", at + 1) || text.startsWith("*", at + 1));
  }

  /** The end of the comment, literal or word at an offset. Any other character stands alone. */
  int tokenEnd(int at) {
    char first = text.charAt(at);
    if (first == '"' || first == '\'') {
      return quotedEnd(at, text.startsWith("\"\"\"", at) ? "\"\"\"" : String.valueOf(first));
    }
    if (isComment(at)) {
      boolean isLine = text.charAt(at + 1) == '/';
      int close = text.indexOf(isLine ? "\n" : "*/", at + 2);
      return close < 0 ? text.length() : isLine ? close : close + 2;
    }
    if (isNumber(at)) {
      return numberEnd(at);
    }
    if (!isWordPart(first)) {
      return at + 1;
    }
    int end = text.startsWith("non-sealed", at) ? at + "non-sealed".length() : at;
    while (end < text.length() && isWordPart(text.charAt(end))) {
      end++;
    }
    return end;
  }

  boolean isNumber(int at) {
    int digit = text.charAt(at) == '.' ? at + 1 : at;
    return digit < text.length() && '0' <= text.charAt(digit) && text.charAt(digit) <= '9';
  }

  /** A backslash outside a literal starts a Unicode escape. */
  static boolean isWordPart(char character) {
    return Character.isJavaIdentifierPart(character)
        || Character.isSurrogate(character)
        || character == '\\';
  }

  private int quotedEnd(int at, String quote) {
    int end = at + quote.length();
    while (end < text.length() && !text.startsWith(quote, end)) {
      end += text.charAt(end) == '\\' ? 2 : 1;
    }
    return Math.min(end + quote.length(), text.length());
  }

  private int numberEnd(int at) {
    char exponent = text.regionMatches(true, at, "0x", 0, 2) ? 'p' : 'e';
    int end = at + 1;
    for (; end < text.length(); end++) {
      char next = text.charAt(end);
      boolean isSign =
          (next == '+' || next == '-') && Character.toLowerCase(text.charAt(end - 1)) == exponent;
      if (!isSign && next != '.' && !isWordPart(next)) {
        break;
      }
    }
    return end;
  }
}
