package treemill;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The names, literals and modifiers of a file. Each can be taken once, to become a leaf. */
final class Words {
  static final String NAME = "Name";
  static final String MODIFIER = "Modifier";

  private static final Set<String> MODIFIERS =
      setOf(
          "public protected private abstract static final transient volatile synchronized native"
              + " strictfp default sealed non-sealed");
  private static final Set<String> STRUCTURE =
      setOf(
          "assert break case catch class continue do else enum finally for if"
              + " import instanceof interface new package return switch throw throws try while");
  private static final Set<String> KEYWORDS = setOf("this super extends implements");
  private static final Pattern ESCAPE = Pattern.compile("\\\\u+(\\p{XDigit}{4})");
  private static final Set<String> LITERALS = setOf("true false null");

  /** Its type is that of the leaf that it would be. */
  record Word(String type, String text, int start) {
    int end() {
      return start + text.length();
    }
  }

  private final List<Word> words = new ArrayList<>();
  private final List<Word> comments = new ArrayList<>();
  private final BitSet taken = new BitSet();
  private final Map<String, NavigableSet<Integer>> bySpelling = new HashMap<>();
  private final int[] starts;

  Words(Source source) {
    String text = source.text();
    for (int at = 0, end; at < text.length(); at = end) {
      end = source.tokenEnd(at);
      char first = text.charAt(at);
      if (source.isComment(at)) {
        boolean isJavadoc = text.startsWith("/**", at) && end - at > 4;
        comments.add(new Word(isJavadoc ? "CtJavaDoc" : "CtComment", text.substring(at, end), at));
      } else if (first == '"' || first == '\'' || source.isNumber(at)) {
        words.add(new Word("Value", text.substring(at, end), at));
      } else if (first == '[' && closesAtOnce(text, at)) {
        // Spoon's model has no trace of some dimensions, as in `A<B[]>.C`.
        words.add(new Word("Delimiter", "[", at));
      } else if (Source.isWordPart(first)) {
        String word = text.substring(at, end);
        if (!STRUCTURE.contains(word)) {
          bySpelling.computeIfAbsent(unescape(word), key -> new TreeSet<>()).add(words.size());
          words.add(new Word(typeOf(word), word, at));
        }
      }
    }
    starts = words.stream().mapToInt(Word::start).toArray();
  }

  List<Word> comments() {
    return comments;
  }

  /**
   * Takes the first word in a range that is so spelled, or any word if the spelling is null. Null
   * if there is none.
   */
  Word take(String spelling, int from, int to) {
    int found = Arrays.binarySearch(starts, from);
    int first = found < 0 ? -found - 1 : found;
    Integer at =
        spelling == null ? (Integer) taken.nextClearBit(first) : nextSpelled(spelling, first);
    if (at == null || at >= starts.length || starts[at] >= to) {
      return null;
    }
    taken.set(at);
    return words.get(at);
  }

  /** Through an index, since each link of a long chain of {@code +} spans all the words before. */
  private Integer nextSpelled(String spelling, int first) {
    NavigableSet<Integer> places = bySpelling.get(spelling);
    Integer at = places == null ? null : places.ceiling(first);
    while (at != null && taken.get(at)) {
      places.remove(at);
      at = places.ceiling(first);
    }
    return at;
  }

  private static boolean closesAtOnce(String text, int bracket) {
    int at = bracket + 1;
    while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
      at++;
    }
    return text.startsWith("]", at);
  }

  private static String unescape(String word) {
    if (word.indexOf('\\') < 0) {
      return word;
    }
    return ESCAPE
        .matcher(word)
        .replaceAll(
            found ->
                Matcher.quoteReplacement(Character.toString(Integer.parseInt(found.group(1), 16))));
  }

  private static String typeOf(String word) {
    if (KEYWORDS.contains(word)) {
      return "Keyword";
    }
    return MODIFIERS.contains(word) ? MODIFIER : LITERALS.contains(word) ? "Value" : NAME;
  }

  private static Set<String> setOf(String words) {
    return Set.of(words.split(" "));
  }
}
