package treemill;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.eclipse.jdt.core.JavaCore;
import org.eclipse.jdt.core.compiler.IProblem;
import org.eclipse.jdt.core.dom.AST;
import org.eclipse.jdt.core.dom.ASTNode;
import org.eclipse.jdt.core.dom.ASTParser;
import org.eclipse.jdt.core.dom.Assignment;
import org.eclipse.jdt.core.dom.CompilationUnit;
import org.eclipse.jdt.core.dom.ImportDeclaration;
import org.eclipse.jdt.core.dom.InfixExpression;
import org.eclipse.jdt.core.dom.MethodDeclaration;
import org.eclipse.jdt.core.dom.MethodInvocation;
import org.eclipse.jdt.core.dom.ModuleDeclaration;
import org.eclipse.jdt.core.dom.PostfixExpression;
import org.eclipse.jdt.core.dom.PrefixExpression;
import org.eclipse.jdt.core.dom.PrimitiveType;
import org.eclipse.jdt.core.dom.SimpleName;
import org.eclipse.jdt.core.dom.SingleVariableDeclaration;
import org.eclipse.jdt.core.dom.StructuralPropertyDescriptor;
import org.eclipse.jdt.core.dom.SuperConstructorInvocation;
import org.eclipse.jdt.core.dom.SwitchCase;
import org.eclipse.jdt.core.dom.ThisExpression;
import org.eclipse.jdt.core.dom.TypeDeclaration;
import org.eclipse.jdt.core.dom.TypePattern;
import org.eclipse.jdt.core.dom.WildcardType;

/**
 * Eclipse JDT's DOM, without bindings. Operators' leaves have the types that GumTree gives them.
 */
final class JdtAdapter implements Mapping<CompilationUnit> {
  private record Pending(ASTNode node, int parent) {}

  private final Map<String, String> options = new HashMap<>();

  private JdtAdapter() {
    JavaCore.setComplianceOptions(JavaCore.VERSION_21, options);
  }

  public static void main(String[] arguments) {
    Protocol.run(arguments, JdtAdapter::new);
  }

  @Override
  public CompilationUnit parse(String text) throws SyntaxError {
    CompilationUnit unit = parseAs("Unit.java", text);
    IProblem error = firstError(unit);
    if (error == null) {
      return unit;
    }
    // JDT reads a module only from a file of this name, and a text need not come from a file.
    if (text.contains("module")) {
      CompilationUnit module = parseAs("module-info.java", text);
      if (module.getModule() != null && firstError(module) == null) {
        return module;
      }
    }
    throw SyntaxError.at(text, error.getSourceStart(), error.getMessage());
  }

  private CompilationUnit parseAs(String fileName, String text) {
    ASTParser parser = ASTParser.newParser(AST.getJLSLatest());
    parser.setCompilerOptions(options);
    parser.setUnitName(fileName);
    parser.setSource(text.toCharArray());
    return (CompilationUnit) parser.createAST(null);
  }

  private static IProblem firstError(CompilationUnit unit) {
    for (IProblem problem : unit.getProblems()) {
      if (problem.isError()) {
        return problem;
      }
    }
    return null;
  }

  @Override
  public void write(CompilationUnit unit, Source source, Nodes nodes) {
    Deque<Pending> pending = new ArrayDeque<>();
    addChildren(
        unit, nodes.add(Nodes.NONE, "CompilationUnit", "", 0, source.text().length()), pending);
    while (!pending.isEmpty()) {
      Pending next = pending.poll();
      ASTNode node = next.node();
      String field = node.getLocationInParent().getId();
      if (node instanceof SimpleName name && isMisplaced(name, source.text())) {
        int start =
            source.find(name.getIdentifier(), name.getStartPosition(), source.text().length());
        nodes.addWord(next.parent(), "SimpleName", field, name.getIdentifier(), start);
      } else if (isToken(node)) {
        nodes.addSlice(next.parent(), typeOf(node), field, node.getStartPosition(), end(node));
      } else {
        int index =
            nodes.add(next.parent(), typeOf(node), field, node.getStartPosition(), end(node));
        addAttributes(node, index, source, nodes);
        addChildren(node, index, pending);
      }
    }
    for (Object item : unit.getCommentList()) {
      ASTNode comment = (ASTNode) item;
      int end = end(comment);
      nodes.addComment(
          typeOf(comment),
          comment.getStartPosition(),
          source.text().charAt(end - 1) == '\n' ? end - 1 : end);
    }
  }

  private static void addChildren(ASTNode node, int index, Deque<Pending> pending) {
    for (Object item : node.structuralPropertiesForType()) {
      StructuralPropertyDescriptor property = (StructuralPropertyDescriptor) item;
      Object value = property.isSimpleProperty() ? null : node.getStructuralProperty(property);
      if (value instanceof List<?> children) {
        for (int at = 0; at < children.size(); at++) {
          pending.add(new Pending((ASTNode) children.get(at), index));
        }
      } else if (value instanceof ASTNode child && child.getNodeType() != ASTNode.JAVADOC) {
        pending.add(new Pending(child, index));
      }
    }
  }

  private static String typeOf(ASTNode node) {
    // Otherwise `a.f(b)` would be `a(f, b)`: three simple names.
    if (node instanceof MethodInvocation call && call.getExpression() != null) {
      return "MethodInvocation:qualified";
    }
    if (node instanceof MethodDeclaration method && method.isCompactConstructor()) {
      return "MethodDeclaration:compact";
    }
    boolean isInterface = node instanceof TypeDeclaration type && type.isInterface();
    return isInterface ? "TypeDeclaration:interface" : node.getClass().getSimpleName();
  }

  /**
   * In {@code a instanceof @B C<?> d}, JDT gives C the place of B. A name with a Unicode escape is
   * left as it is.
   */
  private static boolean isMisplaced(SimpleName name, String text) {
    int start = name.getStartPosition();
    boolean isExact =
        name.getLength() == name.getIdentifier().length()
            && text.startsWith(name.getIdentifier(), start);
    return !isExact && (start < 0 || !text.substring(start, end(name)).contains("\\"));
  }

  private static boolean isToken(ASTNode node) {
    return switch (node.getNodeType()) {
      case ASTNode.SIMPLE_NAME,
          ASTNode.MODIFIER,
          ASTNode.MODULE_MODIFIER,
          ASTNode.NUMBER_LITERAL,
          ASTNode.STRING_LITERAL,
          ASTNode.TEXT_BLOCK,
          ASTNode.CHARACTER_LITERAL,
          ASTNode.BOOLEAN_LITERAL,
          ASTNode.NULL_LITERAL ->
          true;
      case ASTNode.PRIMITIVE_TYPE -> ((PrimitiveType) node).annotations().isEmpty();
      case ASTNode.THIS_EXPRESSION -> ((ThisExpression) node).getQualifier() == null;
      default -> false;
    };
  }

  private static void addAttributes(ASTNode node, int index, Source source, Nodes nodes) {
    Attributes attributes = new Attributes(node, index, source, nodes);
    switch (node.getNodeType()) {
      case ASTNode.INFIX_EXPRESSION -> {
        InfixExpression infix = (InfixExpression) node;
        // `a + b + c` is one node, with an operator after every operand but the last.
        ASTNode operand = infix.getLeftOperand();
        for (int at = -1; at < infix.extendedOperands().size(); at++) {
          attributes.operator("INFIX_EXPRESSION_OPERATOR", infix.getOperator(), operand);
          operand = at < 0 ? infix.getRightOperand() : (ASTNode) infix.extendedOperands().get(at);
        }
      }
      case ASTNode.ASSIGNMENT -> {
        Assignment assignment = (Assignment) node;
        attributes.operator(
            "ASSIGNMENT_OPERATOR", assignment.getOperator(), assignment.getLeftHandSide());
      }
      case ASTNode.PREFIX_EXPRESSION ->
          attributes.operator(
              "PREFIX_EXPRESSION_OPERATOR", ((PrefixExpression) node).getOperator(), null);
      case ASTNode.POSTFIX_EXPRESSION -> {
        PostfixExpression postfix = (PostfixExpression) node;
        attributes.operator(
            "POSTFIX_EXPRESSION_OPERATOR", postfix.getOperator(), postfix.getOperand());
      }
      case ASTNode.PRIMITIVE_TYPE ->
          attributes.keyword(((PrimitiveType) node).getPrimitiveTypeCode().toString(), null);
      case ASTNode.THIS_EXPRESSION, ASTNode.CONSTRUCTOR_INVOCATION ->
          attributes.keyword("this", null);
      case ASTNode.SUPER_METHOD_INVOCATION,
          ASTNode.SUPER_FIELD_ACCESS,
          ASTNode.SUPER_METHOD_REFERENCE ->
          attributes.keyword("super", null);
      case ASTNode.SUPER_CONSTRUCTOR_INVOCATION ->
          attributes.keyword("super", ((SuperConstructorInvocation) node).getExpression());
      case ASTNode.METHOD_DECLARATION -> {
        ASTNode receiver = ((MethodDeclaration) node).getReceiverType();
        if (receiver != null) {
          attributes.keyword("this", receiver);
        }
      }
      case ASTNode.WILDCARD_TYPE -> {
        WildcardType wildcard = (WildcardType) node;
        if (wildcard.getBound() != null) {
          attributes.keyword(wildcard.isUpperBound() ? "extends" : "super", null);
        }
      }
      case ASTNode.IMPORT_DECLARATION -> {
        ImportDeclaration declaration = (ImportDeclaration) node;
        if (declaration.isStatic()) {
          attributes.keyword("static", null);
        }
        if (declaration.isOnDemand()) {
          attributes.keyword("*", declaration.getName());
        }
      }
      case ASTNode.MODULE_DECLARATION -> {
        if (((ModuleDeclaration) node).isOpen()) {
          attributes.keyword("open", null);
        }
      }
      case ASTNode.TYPE_DECLARATION -> {
        TypeDeclaration type = (TypeDeclaration) node;
        if (type.getSuperclassType() != null) {
          attributes.keywordBefore("extends", List.of(type.getSuperclassType()));
        }
        attributes.keywordBefore(
            type.isInterface() ? "extends" : "implements", type.superInterfaceTypes());
        attributes.keywordBefore("permits", type.permittedTypes());
      }
      case ASTNode.SINGLE_VARIABLE_DECLARATION -> {
        SingleVariableDeclaration variable = (SingleVariableDeclaration) node;
        if (node.getParent() instanceof TypePattern && variable.modifiers().isEmpty()) {
          // JDT leaves this modifier out of a pattern.
          int at = source.before("final", variable.getType().getStartPosition());
          if (at != Nodes.NONE) {
            nodes.addWord(index, "Modifier", "modifiers", "final", at);
          }
        }
        if (variable.isVarargs()) {
          attributes.delimiter("...", source.find("...", node.getStartPosition(), end(node)));
        }
      }
      case ASTNode.FOR_STATEMENT -> {
        for (int at : source.semicolonsOfFor(node.getStartPosition(), end(node))) {
          attributes.delimiter(";", at);
        }
      }
      case ASTNode.SWITCH_CASE -> {
        if (((SwitchCase) node).isSwitchLabeledRule()) {
          int textEnd = source.text().length();
          attributes.delimiter("->", source.findUnnested("->", node.getStartPosition(), textEnd));
        }
      }
      default -> {}
    }
  }

  private static int end(ASTNode node) {
    return node.getStartPosition() + node.getLength();
  }

  /**
   * Adds leaves to one node. Each is looked for after a child, or from the node's start if that is
   * null.
   */
  private record Attributes(ASTNode node, int index, Source source, Nodes nodes) {
    void operator(String type, Object operator, ASTNode after) {
      add(type, "operator", operator.toString(), after);
    }

    void keyword(String word, ASTNode after) {
      add("KEYWORD", "keyword", word, after);
    }

    void keywordBefore(String word, List<?> types) {
      if (!types.isEmpty()) {
        int to = ((ASTNode) types.get(0)).getStartPosition();
        nodes.addWord(
            index, "KEYWORD", "keyword", word, source.findLast(word, node.getStartPosition(), to));
      }
    }

    void delimiter(String delimiter, int at) {
      nodes.addWord(index, "DELIMITER", "delimiter", delimiter, at);
    }

    private void add(String type, String field, String word, ASTNode after) {
      int from = after == null ? node.getStartPosition() : end(after);
      nodes.addWord(index, type, field, word, source.find(word, from, end(node)));
    }
  }
}
