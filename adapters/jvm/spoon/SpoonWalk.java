package treemill;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import spoon.reflect.code.CtLiteral;
import spoon.reflect.cu.position.CompoundSourcePosition;
import spoon.reflect.declaration.CtCompilationUnit;
import spoon.reflect.declaration.CtConstructor;
import spoon.reflect.declaration.CtElement;
import spoon.reflect.declaration.CtExecutable;
import spoon.reflect.declaration.CtImport;
import spoon.reflect.declaration.CtMethod;
import spoon.reflect.declaration.CtNamedElement;
import spoon.reflect.path.CtRole;
import spoon.reflect.reference.CtReference;
import spoon.reflect.visitor.CtScanner;
import treemill.Words.Word;

/**
 * Turns Spoon's model into nodes. The model has no places for most names, and mixes written
 * references with ones that it worked out. So each name takes a word of its spelling from the
 * nearest element that has a place, inner elements first; a name that finds none becomes a leaf
 * with no place. The words left over (literals, modifiers, labels) then go to the innermost element
 * around them.
 */
final class SpoonWalk {
  private final Source source;
  private final Nodes nodes;
  private final Words words;
  private final Deque<Visit> pending = new ArrayDeque<>();
  private final List<Visit> finishedAnchors = new ArrayList<>();
  private final List<Visit> children = new ArrayList<>();
  private final CtScanner childFinder =
      new CtScanner() {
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
    words
        .comments()
        .forEach(comment -> nodes.addComment(comment.type(), comment.start(), comment.end()));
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
    visit.place();
    visit.index =
        nodes.add(
            visit.parent.index, Elements.typeOf(element), visit.field, visit.start, visit.end);
    visit.constructor =
        element instanceof CtConstructor<?> constructor
            ? Elements.nameOf(constructor.getDeclaringType())
            : visit.parent.constructor;
    if (element instanceof CtReference
        || element instanceof CtNamedElement && !addDeclaredName(visit)) {
      visit.anchor.named.add(visit);
    }
    addSymbol(visit);
    if (visit.anchor == visit) {
      Delimiters.add(visit, source, nodes);
    }
    element.accept(childFinder);
    // Where its compiler cannot resolve a method that has no body, Spoon gives it one.
    if (element instanceof CtMethod && source.ending(";", visit.end) != Nodes.NONE) {
      children.removeIf(child -> child.field.equals("body"));
    }
    pushWithChildren(visit);
  }

  /** A function's id comes from the place of its name, which Spoon does keep. */
  private boolean addDeclaredName(Visit visit) {
    if (visit.anchor != visit
        || !(visit.element instanceof CtExecutable)
        || Elements.nameOf(visit.element) == null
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
    String name = Elements.nameOf(visit.element);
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

  private void addSymbol(Visit visit) {
    Operator operator = Operator.of(visit.element);
    if (operator != null) {
      boolean hasLeft = operator.left() != null && operator.left().getPosition().isValidPosition();
      int from = hasLeft ? operator.left().getPosition().getSourceEnd() + 1 : visit.start;
      nodes.addWord(
          visit.index,
          "Operator",
          "operator",
          operator.text(),
          source.find(operator.text(), from, visit.end));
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
    for (Word word = words.take(null, visit.start, visit.end);
        word != null;
        word = words.take(null, word.end(), visit.end)) {
      boolean isModifier = word.type().equals(Words.MODIFIER);
      if (!Elements.isSyntax(word.text(), visit.element)) {
        nodes.addSlice(
            visit.index, word.type(), isModifier ? "modifier" : "word", word.start(), word.end());
      }
    }
  }
}
