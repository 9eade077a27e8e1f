package treemill;

import java.util.ArrayList;
import java.util.List;
import org.jetbrains.kotlin.com.intellij.lang.ASTNode;
import org.jetbrains.kotlin.com.intellij.lang.java.lexer.JavaLexer;
import org.jetbrains.kotlin.com.intellij.pom.java.LanguageLevel;
import org.jetbrains.kotlin.com.intellij.psi.JavaTokenType;
import org.jetbrains.kotlin.com.intellij.psi.impl.source.tree.CompositeElement;
import org.jetbrains.kotlin.com.intellij.psi.impl.source.tree.ElementType;
import org.jetbrains.kotlin.com.intellij.psi.impl.source.tree.TreeElement;
import org.jetbrains.kotlin.com.intellij.psi.tree.IElementType;

/**
 * PSI takes the call in {@code for (a(), b(); ; )} for a record pattern. So it parses {@code for
 * (0,a(), b(); ; )}, and the stand-in is then taken out of its tree.
 */
final class ForInitializers {
  private static final String STAND_IN = "0,";

  private record Token(IElementType type, int start) {}

  private final String text;
  private final List<Integer> offsets = new ArrayList<>();

  ForInitializers(String text) {
    this.text = text;
    List<Token> tokens = tokensOf(text);
    for (int at = 0; at < tokens.size(); at++) {
      if (is(tokens, at, JavaTokenType.FOR_KEYWORD) && isMisread(tokens, at + 2)) {
        offsets.add(tokens.get(at + 2).start());
      }
    }
  }

  String respelled() {
    StringBuilder respelled = new StringBuilder();
    int done = 0;
    for (int offset : offsets) {
      respelled.append(text, done, offset).append(STAND_IN);
      done = offset;
    }
    return respelled.append(text, done, text.length()).toString();
  }

  /** Turns the tree of the respelled text into that of the text. */
  void restore(ASTNode root) {
    List<TreeElement> standIns = new ArrayList<>();
    for (int at = 0; at < offsets.size(); at++) {
      ASTNode zero = root.findLeafElementAt(offsets.get(at) + at * STAND_IN.length());
      standIns.add((TreeElement) (zero.getTreeNext() == null ? zero.getTreeParent() : zero));
      standIns.add((TreeElement) root.findLeafElementAt(zero.getStartOffset() + 1));
    }
    for (TreeElement standIn : standIns) {
      CompositeElement parent = standIn.getTreeParent();
      standIn.rawRemove();
      parent.clearCaches();
    }
  }

  /** Whether a call starts there that is followed by a comma or an index. */
  private static boolean isMisread(List<Token> tokens, int from) {
    int at = from;
    while (is(tokens, at, JavaTokenType.IDENTIFIER) && is(tokens, at + 1, JavaTokenType.DOT)) {
      at += 2;
    }
    if (!is(tokens, at, JavaTokenType.IDENTIFIER) || !is(tokens, at + 1, JavaTokenType.LPARENTH)) {
      return false;
    }
    at += 2;
    for (int depth = 1; depth > 0 && at < tokens.size(); at++) {
      depth += is(tokens, at, JavaTokenType.LPARENTH) ? 1 : 0;
      depth -= is(tokens, at, JavaTokenType.RPARENTH) ? 1 : 0;
    }
    return is(tokens, at, JavaTokenType.COMMA) || is(tokens, at, JavaTokenType.LBRACKET);
  }

  private static boolean is(List<Token> tokens, int at, IElementType type) {
    return at < tokens.size() && tokens.get(at).type() == type;
  }

  private static List<Token> tokensOf(String text) {
    List<Token> tokens = new ArrayList<>();
    JavaLexer lexer = new JavaLexer(LanguageLevel.JDK_21);
    for (lexer.start(text); lexer.getTokenType() != null; lexer.advance()) {
      if (!ElementType.JAVA_COMMENT_OR_WHITESPACE_BIT_SET.contains(lexer.getTokenType())) {
        tokens.add(new Token(lexer.getTokenType(), lexer.getTokenStart()));
      }
    }
    return tokens;
  }
}
