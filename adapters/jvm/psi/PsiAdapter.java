package treemill;

import java.util.ArrayDeque;
import java.util.Deque;
import org.jetbrains.kotlin.cli.jvm.compiler.CompatKt;
import org.jetbrains.kotlin.com.intellij.core.JavaCoreApplicationEnvironment;
import org.jetbrains.kotlin.com.intellij.core.JavaCoreProjectEnvironment;
import org.jetbrains.kotlin.com.intellij.lang.ASTNode;
import org.jetbrains.kotlin.com.intellij.lang.java.JavaLanguage;
import org.jetbrains.kotlin.com.intellij.openapi.Disposable;
import org.jetbrains.kotlin.com.intellij.openapi.util.Disposer;
import org.jetbrains.kotlin.com.intellij.pom.java.LanguageLevel;
import org.jetbrains.kotlin.com.intellij.psi.JavaTokenType;
import org.jetbrains.kotlin.com.intellij.psi.PsiErrorElement;
import org.jetbrains.kotlin.com.intellij.psi.PsiFile;
import org.jetbrains.kotlin.com.intellij.psi.PsiFileFactory;
import org.jetbrains.kotlin.com.intellij.psi.TokenType;
import org.jetbrains.kotlin.com.intellij.psi.impl.source.tree.JavaDocElementType;
import org.jetbrains.kotlin.com.intellij.psi.impl.source.tree.JavaElementType;
import org.jetbrains.kotlin.com.intellij.psi.impl.source.tree.LeafElement;
import org.jetbrains.kotlin.com.intellij.psi.impl.source.tree.TreeUtil;
import org.jetbrains.kotlin.com.intellij.psi.tree.IElementType;
import org.jetbrains.kotlin.com.intellij.psi.util.PsiUtil;

/**
 * IntelliJ's Java PSI, as the Kotlin compiler carries it. Types are the names of its element types.
 */
final class PsiAdapter implements Mapping<ASTNode> {
  private record Pending(ASTNode node, int index, int start) {}

  private final PsiFileFactory files;

  private PsiAdapter() {
    CompatKt.setupIdeaStandaloneExecution();
    Disposable lifetime = Disposer.newDisposable();
    JavaCoreApplicationEnvironment application =
        new JavaCoreApplicationEnvironment(lifetime, false);
    files =
        PsiFileFactory.getInstance(
            new JavaCoreProjectEnvironment(lifetime, application).getProject());
  }

  public static void main(String[] arguments) {
    Protocol.run(arguments, PsiAdapter::new);
  }

  @Override
  public ASTNode parse(String text) throws SyntaxError {
    ASTNode root = treeOf(text);
    try {
      check(root, text);
    } catch (SyntaxError error) {
      ForInitializers initializers = new ForInitializers(text);
      root = treeOf(initializers.respelled());
      initializers.restore(root);
      check(root, text);
    }
    // IntelliJ leaves this error to its highlighter.
    ASTNode last = root.findLeafElementAt(text.length() - 1);
    ASTNode comment =
        last == null ? null : TreeUtil.findParent(last, JavaDocElementType.DOC_COMMENT);
    int start = last == null ? 0 : (comment == null ? last : comment).getStartOffset();
    if (text.startsWith("/*", start) && text.indexOf("*/", start + 2) < 0) {
      throw SyntaxError.at(text, start, "Unclosed comment");
    }
    return root;
  }

  private ASTNode treeOf(String text) {
    PsiFile file =
        files.createFileFromText("Unit.java", JavaLanguage.INSTANCE, text, false, false, true);
    file.putUserData(PsiUtil.FILE_LANGUAGE_LEVEL_KEY, LanguageLevel.JDK_21);
    return file.getNode();
  }

  /** A block is parsed only when its children are asked for, so this search is also the parse. */
  private static void check(ASTNode root, String text) throws SyntaxError {
    for (ASTNode node = root; node != null; node = following(node)) {
      if (node instanceof PsiErrorElement error) {
        throw SyntaxError.at(text, node.getStartOffset(), error.getErrorDescription());
      }
    }
  }

  /** The next node in pre-order, or null. */
  private static ASTNode following(ASTNode node) {
    ASTNode next = isToken(node) ? null : node.getFirstChildNode();
    for (ASTNode above = node; next == null && above != null; above = above.getTreeParent()) {
      next = above.getTreeNext();
    }
    return next;
  }

  private static boolean isToken(ASTNode node) {
    return node instanceof LeafElement || node.getElementType() == JavaDocElementType.DOC_COMMENT;
  }

  @Override
  public void write(ASTNode root, Source source, Nodes nodes) {
    Deque<Pending> pending = new ArrayDeque<>();
    pending.add(new Pending(root, nodes.add(Nodes.NONE, "FILE", "", 0, source.text().length()), 0));
    while (!pending.isEmpty()) {
      Pending next = pending.poll();
      int start = next.start();
      for (ASTNode child = next.node().getFirstChildNode();
          child != null;
          child = child.getTreeNext()) {
        int end = start + child.getTextLength();
        if (!isToken(child)) {
          pending.add(
              new Pending(child, nodes.add(next.index(), typeOf(child), "", start, end), start));
        } else if (child.getElementType() != TokenType.WHITE_SPACE) {
          nodes.addSlice(next.index(), typeOf(child), "", start, end);
        }
        start = end;
      }
    }
  }

  private static String typeOf(ASTNode node) {
    if (node.getElementType() != JavaElementType.CLASS) {
      return node.getElementType().toString();
    }
    for (ASTNode child = node.getFirstChildNode(); child != null; child = child.getTreeNext()) {
      IElementType type = child.getElementType();
      if (type == JavaTokenType.AT) {
        return "CLASS:annotation";
      } else if (type == JavaTokenType.INTERFACE_KEYWORD
          || type == JavaTokenType.ENUM_KEYWORD
          || type == JavaTokenType.RECORD_KEYWORD) {
        return "CLASS:" + child.getText();
      }
    }
    return "CLASS";
  }
}
