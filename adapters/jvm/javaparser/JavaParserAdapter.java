package treemill;

import com.github.javaparser.JavaParser;
import com.github.javaparser.ParseResult;
import com.github.javaparser.ParserConfiguration;
import com.github.javaparser.Position;
import com.github.javaparser.Problem;
import com.github.javaparser.Range;
import com.github.javaparser.TokenRange;
import com.github.javaparser.ast.CompilationUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** JavaParser, with its checks for Java 21 and without its symbol solver. */
final class JavaParserAdapter implements Mapping<ParseResult<CompilationUnit>> {
  private static final Pattern LEXICAL_ERROR = Pattern.compile("at line (\\d+), column (\\d+)");

  // Comments are placed by their position, as under every other parser.
  private final JavaParser parser =
      new JavaParser(
          new ParserConfiguration()
              .setLanguageLevel(ParserConfiguration.LanguageLevel.JAVA_21)
              .setAttributeComments(false));

  public static void main(String[] arguments) {
    Protocol.run(arguments, JavaParserAdapter::new);
  }

  @Override
  public ParseResult<CompilationUnit> parse(String text) throws SyntaxError {
    ParseResult<CompilationUnit> result = parser.parse(text);
    if (!result.isSuccessful()) {
      throw describe(result.getProblem(0));
    }
    return result;
  }

  private static SyntaxError describe(Problem problem) {
    String message = problem.getMessage().replaceFirst("(?s), expected one of.*", "");
    Matcher lexical = LEXICAL_ERROR.matcher(message);
    Position fallback =
        lexical.find()
            ? new Position(Integer.parseInt(lexical.group(1)), Integer.parseInt(lexical.group(2)))
            : Position.HOME;
    Position position =
        problem
            .getLocation()
            .flatMap(TokenRange::toRange)
            .map((Range range) -> range.begin)
            .orElse(fallback);
    return new SyntaxError(position.line, position.column, message);
  }

  @Override
  public void write(ParseResult<CompilationUnit> result, Source source, Nodes nodes) {
    JavaParserWalk walk = new JavaParserWalk(source, nodes);
    walk.addTree(result.getResult().orElseThrow());
    result
        .getCommentsCollection()
        .ifPresent(comments -> comments.getComments().forEach(walk::addComment));
  }
}
