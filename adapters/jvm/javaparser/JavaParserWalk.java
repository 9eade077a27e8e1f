package treemill;

import com.github.javaparser.Position;
import com.github.javaparser.Range;
import com.github.javaparser.ast.CompilationUnit;
import com.github.javaparser.ast.ImportDeclaration;
import com.github.javaparser.ast.Modifier;
import com.github.javaparser.ast.Node;
import com.github.javaparser.ast.NodeList;
import com.github.javaparser.ast.body.ClassOrInterfaceDeclaration;
import com.github.javaparser.ast.body.EnumConstantDeclaration;
import com.github.javaparser.ast.body.InitializerDeclaration;
import com.github.javaparser.ast.body.Parameter;
import com.github.javaparser.ast.comments.Comment;
import com.github.javaparser.ast.expr.AssignExpr;
import com.github.javaparser.ast.expr.BinaryExpr;
import com.github.javaparser.ast.expr.LiteralExpr;
import com.github.javaparser.ast.expr.MethodReferenceExpr;
import com.github.javaparser.ast.expr.Name;
import com.github.javaparser.ast.expr.ObjectCreationExpr;
import com.github.javaparser.ast.expr.SimpleName;
import com.github.javaparser.ast.expr.SuperExpr;
import com.github.javaparser.ast.expr.ThisExpr;
import com.github.javaparser.ast.expr.UnaryExpr;
import com.github.javaparser.ast.modules.ModuleDeclaration;
import com.github.javaparser.ast.stmt.ExplicitConstructorInvocationStmt;
import com.github.javaparser.ast.stmt.ForStmt;
import com.github.javaparser.ast.stmt.SwitchEntry;
import com.github.javaparser.ast.type.ClassOrInterfaceType;
import com.github.javaparser.ast.type.PrimitiveType;
import com.github.javaparser.ast.type.UnknownType;
import com.github.javaparser.ast.type.VarType;
import com.github.javaparser.ast.type.VoidType;
import com.github.javaparser.ast.type.WildcardType;
import com.github.javaparser.metamodel.JavaParserMetaModel;
import com.github.javaparser.metamodel.PropertyMetaModel;
import java.lang.reflect.Field;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Turns one of JavaParser's trees into nodes. Fields are the properties of its metamodel. */
final class JavaParserWalk {
  private record Pending(Node node, int parent, String field) {}

  // The metamodel's own getValue searches for the field at every call.
  private static final Map<Class<?>, Field[]> CHILD_FIELDS = new HashMap<>();

  private final Source source;
  private final Nodes nodes;
  private final List<Integer> lineStarts = new ArrayList<>(List.of(0));
  private final Deque<Pending> pending = new ArrayDeque<>();

  JavaParserWalk(Source source, Nodes nodes) {
    this.source = source;
    this.nodes = nodes;
    String text = source.text();
    for (int at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) {
      lineStarts.add(at + 1);
    }
  }

  void addTree(CompilationUnit unit) {
    addChildren(unit, nodes.add(Nodes.NONE, "CompilationUnit", "", 0, source.text().length()));
    while (!pending.isEmpty()) {
      Pending next = pending.poll();
      Node node = next.node();
      String word = lastWord(node);
      if (node instanceof SimpleName name) {
        // The range of the name in `int grid[]` takes in the brackets.
        int end = start(name) == Nodes.NONE ? Nodes.NONE : source.tokenEnd(start(name));
        nodes.addSlice(next.parent(), "SimpleName", next.field(), start(name), end);
        continue;
      }
      if (node instanceof LiteralExpr
          || node instanceof Modifier
          || word != null && node.getChildNodes().isEmpty()) {
        nodes.addSlice(next.parent(), typeOf(node), next.field(), start(node), end(node));
        continue;
      }
      int index = nodes.add(next.parent(), typeOf(node), next.field(), start(node), end(node));
      if (word == null) {
        addAttributes(node, index);
        addSeparators(node, index);
      } else {
        boolean isName = node instanceof Name || node instanceof MethodReferenceExpr;
        String type = isName ? "Identifier" : "Keyword";
        nodes.addWord(
            index, type, isName ? "identifier" : "keyword", word, source.ending(word, end(node)));
      }
      addChildren(node, index);
    }
  }

  void addComment(Comment comment) {
    int end = Math.min(end(comment), source.text().length());
    nodes.addComment(
        typeOf(comment), start(comment), source.text().charAt(end - 1) == '\n' ? end - 1 : end);
  }

  /** The word that a node ends with and keeps as an attribute, or null. */
  private static String lastWord(Node node) {
    if (node instanceof Name name) {
      return name.getIdentifier();
    } else if (node instanceof MethodReferenceExpr reference) {
      return reference.getIdentifier();
    } else if (node instanceof PrimitiveType primitive) {
      return primitive.asString();
    } else if (node instanceof VoidType) {
      return "void";
    } else if (node instanceof VarType) {
      return "var";
    }
    return node instanceof ThisExpr ? "this" : node instanceof SuperExpr ? "super" : null;
  }

  private void addAttributes(Node node, int index) {
    if (node instanceof BinaryExpr binary) {
      addOperator(node, index, binary.getOperator().asString(), end(binary.getLeft()));
    } else if (node instanceof AssignExpr assignment) {
      addOperator(node, index, assignment.getOperator().asString(), end(assignment.getTarget()));
    } else if (node instanceof UnaryExpr unary) {
      addOperator(
          node,
          index,
          unary.getOperator().asString(),
          unary.isPrefix() ? start(node) : end(unary.getExpression()));
    } else if (node instanceof ExplicitConstructorInvocationStmt call) {
      addKeyword(
          node,
          index,
          call.isThis() ? "this" : "super",
          call.getExpression().map(this::end).orElse(start(node)));
    } else if (node instanceof WildcardType wildcard) {
      wildcard
          .getExtendedType()
          .ifPresent(bound -> addKeyword(node, index, "extends", start(node)));
      wildcard.getSuperType().ifPresent(bound -> addKeyword(node, index, "super", start(node)));
    } else if (node instanceof ModuleDeclaration module && module.isOpen()) {
      addKeyword(node, index, "open", start(node));
    } else if (node instanceof ImportDeclaration declaration) {
      if (declaration.isStatic()) {
        addKeyword(node, index, "static", start(node));
      }
      if (declaration.isModule()) {
        addKeyword(node, index, "module", start(node));
      }
      if (declaration.isAsterisk()) {
        addKeyword(node, index, "*", start(node));
      }
    } else if (node instanceof InitializerDeclaration initializer && initializer.isStatic()) {
      addKeyword(node, index, "static", start(node));
    } else if (node instanceof Parameter parameter && parameter.isVarArgs()) {
      addDelimiter(index, "...", source.find("...", start(node), end(node)));
    } else if (node instanceof ClassOrInterfaceType type && type.isUsingDiamondOperator()) {
      addDelimiter(index, "<", source.findLast("<", start(node), end(node)));
    } else if (hasEmptyBody(node)) {
      addDelimiter(index, "{", source.findLast("{", start(node), end(node)));
    }
  }

  private boolean hasEmptyBody(Node node) {
    if (node instanceof ObjectCreationExpr creation) {
      return creation.getAnonymousClassBody().map(NodeList::isEmpty).orElse(false);
    }
    return node instanceof EnumConstantDeclaration constant
        && constant.getClassBody().isEmpty()
        && source.ending("}", end(node)) != Nodes.NONE;
  }

  /** Fields are not stored, so the tokens stay that tell apart children of like types. */
  private void addSeparators(Node node, int index) {
    if (node instanceof ClassOrInterfaceDeclaration type) {
      addKeywordBefore(type.getExtendedTypes(), index, "extends", end(type.getName()));
      addKeywordBefore(type.getImplementedTypes(), index, "implements", end(type.getName()));
      addKeywordBefore(type.getPermittedTypes(), index, "permits", end(type.getName()));
    } else if (node instanceof ForStmt) {
      for (int at : source.semicolonsOfFor(start(node), end(node))) {
        addDelimiter(index, ";", at);
      }
    } else if (node instanceof SwitchEntry entry) {
      int labelsEnd = entry.getLabels().getLast().map(this::end).orElse(start(node));
      if (entry.isDefault() && entry.getLabels().isNonEmpty()) {
        addKeyword(node, index, "default", labelsEnd);
      }
      entry.getGuard().ifPresent(guard -> addKeyword(node, index, "when", labelsEnd));
      if (entry.getType() != SwitchEntry.Type.STATEMENT_GROUP) {
        addDelimiter(index, "->", source.findUnnested("->", labelsEnd, end(node)));
      }
    }
  }

  private void addKeywordBefore(NodeList<?> types, int index, String word, int from) {
    if (types.isNonEmpty()) {
      int at = source.findLast(word, from, start(types.get(0)));
      nodes.addWord(index, "Keyword", "keyword", word, at);
    }
  }

  private void addDelimiter(int index, String delimiter, int at) {
    nodes.addWord(index, "Delimiter", "delimiter", delimiter, at);
  }

  private void addOperator(Node node, int index, String operator, int from) {
    nodes.addWord(index, "Operator", "operator", operator, source.find(operator, from, end(node)));
  }

  private void addKeyword(Node node, int index, String word, int from) {
    nodes.addWord(index, "Keyword", "keyword", word, source.find(word, from, end(node)));
  }

  private void addChildren(Node node, int index) {
    try {
      for (Field field : childFields(node)) {
        Object value = field.get(node);
        if (value instanceof NodeList<?> children) {
          for (int at = 0; at < children.size(); at++) {
            pending.add(new Pending(children.get(at), index, field.getName()));
          }
        } else if (value instanceof Node child) {
          pending.add(new Pending(child, index, field.getName()));
        }
      }
    } catch (ReflectiveOperationException failure) {
      throw new IllegalStateException(failure);
    }
  }

  private static Field[] childFields(Node node) throws NoSuchFieldException {
    Field[] known = CHILD_FIELDS.get(node.getClass());
    if (known != null) {
      return known;
    }
    List<Field> fields = new ArrayList<>();
    for (Class<?> owner = node.getClass(); owner != Node.class; owner = owner.getSuperclass()) {
      for (PropertyMetaModel property :
          JavaParserMetaModel.getNodeMetaModel(owner)
              .orElseThrow()
              .getDeclaredPropertyMetaModels()) {
        if (property.isNode() || property.isNodeList()) {
          Field field = owner.getDeclaredField(property.getName());
          field.setAccessible(true);
          fields.add(field);
        }
      }
    }
    known = fields.toArray(new Field[0]);
    CHILD_FIELDS.put(node.getClass(), known);
    return known;
  }

  private static String typeOf(Node node) {
    if (node instanceof ClassOrInterfaceDeclaration type && type.isCompact()) {
      return "ClassOrInterfaceDeclaration:compact";
    }
    boolean isInterface = node instanceof ClassOrInterfaceDeclaration type && type.isInterface();
    return isInterface ? "ClassOrInterfaceDeclaration:interface" : node.getClass().getSimpleName();
  }

  private int start(Node node) {
    Range range = rangeOf(node);
    return range == null ? Nodes.NONE : offset(range.begin);
  }

  private int end(Node node) {
    Range range = rangeOf(node);
    return range == null ? Nodes.NONE : offset(range.end) + 1;
  }

  private static Range rangeOf(Node node) {
    return node instanceof UnknownType ? null : node.getRange().orElse(null);
  }

  private int offset(Position position) {
    return lineStarts.get(position.line - 1) + position.column - 1;
  }
}
