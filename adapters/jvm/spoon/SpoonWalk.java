package treemill;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import spoon.reflect.code.CtLambda;
import spoon.reflect.code.CtCase;
import spoon.reflect.code.CtYieldStatement;
import spoon.reflect.declaration.CtType;
import spoon.reflect.declaration.CtModule;
import spoon.reflect.declaration.CtModuleDirective;
import spoon.reflect.code.CtLiteral;
import spoon.reflect.code.CtSynchronized;
import spoon.reflect.cu.SourcePosition;
import spoon.reflect.cu.position.CompoundSourcePosition;
import spoon.reflect.declaration.CtAnnotationMethod;
import spoon.reflect.declaration.CtClass;
import spoon.reflect.declaration.CtCompilationUnit;
import spoon.reflect.declaration.CtConstructor;
import spoon.reflect.declaration.CtElement;
import spoon.reflect.declaration.CtEnumValue;
import spoon.reflect.declaration.CtExecutable;
import spoon.reflect.declaration.CtImport;
import spoon.reflect.declaration.CtModifiable;
import spoon.reflect.declaration.CtNamedElement;
import spoon.reflect.declaration.CtTypeMember;
import spoon.reflect.declaration.CtParameter;
import spoon.reflect.path.CtRole;
import spoon.reflect.reference.CtArrayTypeReference;
import spoon.reflect.reference.CtIntersectionTypeReference;
import spoon.reflect.reference.CtReference;
import spoon.reflect.visitor.CtScanner;
import treemill.Words.Word;

/**
 * Turns Spoon's model into nodes. The model has no places for most names, and mixes written references with ones that
 * it worked out. So each name takes a word of its spelling from the nearest element that has a place, inner elements
 * first; a name that finds none becomes a leaf with no place. The words left over (literals, modifiers, labels) then go
 * to the innermost element around them.
 */
final class SpoonWalk {
  private static final Set<String> CONTEXTUAL_KEYWORDS = Set.of("record", "permits", "yield", "when", "module", "requires", "exports", "opens", "uses", "provides", "to", "with");
  private static final Map<Class<?>, String> TYPES = new HashMap<>();

  /** An element on its way through the walk. */
  private static final class Visit {
    CtElement element;
    Visit parent;
    String field;
    int index = Nodes.NONE;
    int start = Nodes.NONE;
    int end = Nodes.NONE;

    /** The nearest of itself and its ancestors that has a place. */
    Visit anchor;

    /** On an anchor: the elements whose names it is to find. */
    final List<Visit> named = new ArrayList<>(0);

    /** It is part of a member that Spoon made up, whose positions are another's. */
    boolean isMadeUp;

    boolean isWritten = true;

    /** The name of the constructor that it is in, or null. */
    String constructor;
  }

  private final Source source;
  private final Nodes nodes;
  private final Words words;
  private final Deque<Visit> pending = new ArrayDeque<>();
  private final List<Visit> finishedAnchors = new ArrayList<>();
  private final List<Visit> children = new ArrayList<>();
  private final CtScanner childFinder = new CtScanner() {
    @Override
    public void scan(CtRole role, CtElement element) {
      addChild(role, element);
    }
  };

  SpoonWalk(Source source, Nodes nodes) {
    this.source = source;
    this.nodes = nodes;
    this.words = new Words(source);
  }

  void addFile(List<CtCompilationUnit> units) {
    Visit root = new Visit();
    root.start = 0;
    root.end = source.text().length();
    root.index = nodes.add(Nodes.NONE, "CtCompilationUnit", "", root.start, root.end);
    root.anchor = root;
    for (CtCompilationUnit unit : units) {
      if (unit.getUnitType() == CtCompilationUnit.UNIT_TYPE.MODULE_DECLARATION) {
        addChild(CtRole.DECLARED_MODULE, unit.getDeclaredModule());
      } else {
        addChild(CtRole.PACKAGE_DECLARATION, unit.getPackageDeclaration());
      }
      unit.getImports().forEach(declaration -> addChild(CtRole.DECLARED_IMPORT, declaration));
      unit.getDeclaredTypes().forEach(type -> addChild(CtRole.DECLARED_TYPE, type));
    }
    pushWithChildren(root);
    while (!pending.isEmpty()) {
      Visit visit = pending.pop();
      if (visit.index == Nodes.NONE) {
        enter(visit);
      } else {
        finishedAnchors.add(visit);
      }
    }
    // Siblings can overlap: each variable of `int a = 1, b = 2` spans all of it.
    finishedAnchors.sort(Comparator.comparingInt(anchor -> anchor.end - anchor.start));
    finishedAnchors.forEach(anchor -> anchor.named.forEach(this::addName));
    finishedAnchors.forEach(this::addLeftovers);
    words.comments().forEach(comment -> nodes.addComment(comment.type(), comment.start(), comment.end()));
  }

  private void addChild(CtRole role, CtElement element) {
    if (element != null) {
      Visit child = new Visit();
      child.element = element;
      child.field = role.getCamelCaseName();
      children.add(child);
    }
  }

  /** An anchor comes off the stack a second time, after all that is below it. */
  private void pushWithChildren(Visit visit) {
    if (visit.anchor == visit) {
      pending.push(visit);
    }
    for (int at = children.size() - 1; at >= 0; at--) {
      children.get(at).parent = visit;
      pending.push(children.get(at));
    }
    children.clear();
  }

  private void enter(Visit visit) {
    CtElement element = visit.element;
    place(visit);
    visit.index = nodes.add(visit.parent.index, typeOf(element), visit.field, visit.start, visit.end);
    visit.constructor = element instanceof CtConstructor<?> constructor ? nameOf(constructor.getDeclaringType()) : visit.parent.constructor;
    if (element instanceof CtReference || element instanceof CtNamedElement && !addDeclaredName(visit)) {
      visit.anchor.named.add(visit);
    }
    addSymbol(visit);
    element.accept(childFinder);
    pushWithChildren(visit);
  }

  private static void place(Visit visit) {
    CtElement element = visit.element;
    Visit parent = visit.parent;
    visit.anchor = parent.anchor;
    visit.isMadeUp = parent.isMadeUp || element instanceof CtTypeMember && element.isImplicit() || element instanceof CtParameter && parent.element instanceof CtConstructor<?> constructor && constructor.isCompactConstructor();
    visit.isWritten = parent.isWritten && !element.isImplicit() && !visit.isMadeUp;
    SourcePosition position = element.getPosition();
    if (visit.isMadeUp || element.isImplicit() || !position.isValidPosition()) {
      return;
    }
    int start = position.getSourceStart();
    int end = position.getSourceEnd() + 1;
    // A reference that Spoon worked out may be a copy of a written one, position and all.
    boolean isCopy = element instanceof CtReference && (!parent.isWritten || start < parent.anchor.start || end > parent.anchor.end);
    if (!isCopy && 0 <= start && start < end) {
      visit.start = start;
      visit.end = end;
      visit.anchor = visit;
      visit.isWritten = true;
    }
  }

  /** A function's id comes from the place of its name, which Spoon does keep. */
  private boolean addDeclaredName(Visit visit) {
    if (visit.anchor != visit || !(visit.element instanceof CtExecutable) || nameOf(visit.element) == null
        || !(visit.element.getPosition() instanceof CompoundSourcePosition position)) {
      return false;
    }
    Word word = words.take(null, position.getNameStart(), position.getNameStart() + 1);
    if (word != null) {
      nodes.addSlice(visit.index, Words.NAME, "name", word.start(), word.end());
    }
    return word != null;
  }

  private void addName(Visit visit) {
    String name = nameOf(visit.element);
    if (name == null) {
      return;
    }
    // A package's name is one string, in which masking would not find a part.
    for (String part : name.split("\\.")) {
      Word word = visit.isWritten ? words.take(part, visit.anchor.start, visit.anchor.end) : null;
      if (word != null) {
        nodes.addSlice(visit.index, Words.NAME, "name", word.start(), word.end());
      } else if (!part.equals(visit.constructor)) {
        // Left out above, since each implicit `this` would give a constructor's name away.
        nodes.addWord(visit.index, Words.NAME, "implicitName", part, Nodes.NONE);
      }
    }
  }

  /** Null for an element whose name is none that a program could write, such as {@code <init>} or {@code int[]}. */
  private static String nameOf(CtElement element) {
    if (element instanceof CtConstructor<?> constructor) {
      return nameOf(constructor.getDeclaringType());
    }
    if (element instanceof CtLambda || element instanceof CtArrayTypeReference || element instanceof CtIntersectionTypeReference) {
      return null;
    }
    String name = element instanceof CtReference reference ? reference.getSimpleName() : ((CtNamedElement) element).getSimpleName();
    // A local class's name starts with a number, and an anonymous one's is nothing else.
    int start = 0;
    while (start < name.length() && Character.isDigit(name.charAt(start))) {
      start++;
    }
    return start < name.length() && Source.isWordPart(name.charAt(start)) ? name.substring(start) : null;
  }

  private void addSymbol(Visit visit) {
    Operator operator = Operator.of(visit.element);
    if (operator != null) {
      boolean hasLeft = operator.left() != null && operator.left().getPosition().isValidPosition();
      int from = hasLeft ? operator.left().getPosition().getSourceEnd() + 1 : visit.start;
      nodes.addWord(visit.index, "Operator", "operator", operator.text(), source.find(operator.text(), from, visit.end));
    } else if (visit.element instanceof CtLiteral || visit.element instanceof CtImport) {
      // The least int and the least long are literals with a sign.
      String symbol = visit.element instanceof CtImport ? "*" : "-";
      int at = source.find(symbol, visit.start, visit.end);
      if (at != Nodes.NONE) {
        nodes.addWord(visit.index, "Operator", "operator", symbol, at);
      }
    }
  }

  private void addLeftovers(Visit visit) {
    for (Word word = words.take(null, visit.start, visit.end); word != null; word = words.take(null, word.end(), visit.end)) {
      boolean isModifier = word.type().equals(Words.MODIFIER);
      if (!isSyntax(word.text(), visit.element)) {
        nodes.addSlice(visit.index, word.type(), isModifier ? "modifier" : "", word.start(), word.end());
      }
    }
  }

  /** Whether the element's type already says what the word does. */
  private static boolean isSyntax(String word, CtElement element) {
    return switch (word) {
      case "default" -> element instanceof CtAnnotationMethod || !(element instanceof CtModifiable);
      case "synchronized" -> element instanceof CtSynchronized;
      default -> CONTEXTUAL_KEYWORDS.contains(word) && (element instanceof CtType || element instanceof CtYieldStatement || element instanceof CtCase || element instanceof CtModule || element instanceof CtModuleDirective);
    };
  }

  private static String typeOf(CtElement element) {
    if (element instanceof CtClass<?> type && type.isAnonymous()) {
      return type.getParent().getParent() instanceof CtEnumValue ? "CtClass:constant" : "CtClass:anonymous";
    }
    return TYPES.computeIfAbsent(element.getClass(), type -> type.getSimpleName().replaceFirst("Impl$", ""));
  }
}
