package treemill;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import spoon.reflect.code.CtCase;
import spoon.reflect.code.CtLambda;
import spoon.reflect.code.CtSynchronized;
import spoon.reflect.code.CtYieldStatement;
import spoon.reflect.declaration.CtAnnotationMethod;
import spoon.reflect.declaration.CtClass;
import spoon.reflect.declaration.CtConstructor;
import spoon.reflect.declaration.CtElement;
import spoon.reflect.declaration.CtEnumValue;
import spoon.reflect.declaration.CtModifiable;
import spoon.reflect.declaration.CtModule;
import spoon.reflect.declaration.CtModuleDirective;
import spoon.reflect.declaration.CtNamedElement;
import spoon.reflect.declaration.CtType;
import spoon.reflect.reference.CtArrayTypeReference;
import spoon.reflect.reference.CtIntersectionTypeReference;
import spoon.reflect.reference.CtReference;

/** What Spoon's elements are called, and which words they stand for. */
final class Elements {
  private static final Set<String> CONTEXTUAL_KEYWORDS =
      Set.of(
          "record",
          "yield",
          "module",
          "requires",
          "exports",
          "opens",
          "uses",
          "provides",
          "to",
          "with");
  private static final Map<Class<?>, String> TYPES = new HashMap<>();

  private Elements() {}

  /**
   * Null for an element whose name is none that a program could write, such as {@code <init>} or
   * {@code int[]}.
   */
  static String nameOf(CtElement element) {
    if (element instanceof CtConstructor<?> constructor) {
      return nameOf(constructor.getDeclaringType());
    }
    if (element instanceof CtLambda
        || element instanceof CtArrayTypeReference
        || element instanceof CtIntersectionTypeReference) {
      return null;
    }
    String name =
        element instanceof CtReference reference
            ? reference.getSimpleName()
            : ((CtNamedElement) element).getSimpleName();
    // A local class's name starts with a number, and an anonymous one's is nothing else.
    int start = 0;
    while (start < name.length() && Character.isDigit(name.charAt(start))) {
      start++;
    }
    return start < name.length() && Source.isWordPart(name.charAt(start))
        ? name.substring(start)
        : null;
  }

  /** Whether the element's type already says what the word does. */
  static boolean isSyntax(String word, CtElement element) {
    return switch (word) {
      case "default" -> element instanceof CtAnnotationMethod || !(element instanceof CtModifiable);
      case "synchronized" -> element instanceof CtSynchronized;
      default ->
          CONTEXTUAL_KEYWORDS.contains(word)
              && (element instanceof CtType
                  || element instanceof CtYieldStatement
                  || element instanceof CtCase
                  || element instanceof CtModule
                  || element instanceof CtModuleDirective);
    };
  }

  static String typeOf(CtElement element) {
    if (element instanceof CtClass<?> type && type.isAnonymous()) {
      return type.getParent().getParent() instanceof CtEnumValue
          ? "CtClass:constant"
          : "CtClass:anonymous";
    }
    return TYPES.computeIfAbsent(
        element.getClass(), type -> type.getSimpleName().replaceFirst("Impl$", ""));
  }
}
