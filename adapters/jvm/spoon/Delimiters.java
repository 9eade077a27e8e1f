package treemill;

import spoon.reflect.code.CaseKind;
import spoon.reflect.code.CtCase;
import spoon.reflect.code.CtFor;
import spoon.reflect.code.CtIf;
import spoon.reflect.code.CtNewArray;
import spoon.reflect.declaration.CtElement;
import spoon.reflect.declaration.CtParameter;
import spoon.reflect.declaration.CtRecordComponent;

/**
 * The delimiters that say what Spoon keeps only as an attribute or a role, which are not stored.
 */
final class Delimiters {
  private Delimiters() {}

  /** Adds those of an element that has a place. */
  static void add(Visit visit, Source source, Nodes nodes) {
    CtElement element = visit.element;
    if (element instanceof CtParameter<?> parameter && parameter.isVarArgs()
        || element instanceof CtRecordComponent) {
      add(visit, nodes, "...", source.find("...", visit.start, visit.end));
    } else if (element instanceof CtFor) {
      for (int at : source.semicolonsOfFor(visit.start, visit.end)) {
        add(visit, nodes, ";", at);
      }
    } else if (element instanceof CtCase<?> branch && branch.getCaseKind() == CaseKind.ARROW) {
      add(visit, nodes, "->", source.findUnnested("->", visit.start, visit.end));
    } else if (element instanceof CtNewArray<?> array
        && array.getDimensionExpressions().isEmpty()) {
      add(visit, nodes, "{", source.find("{", visit.start, visit.end));
    } else if (element instanceof CtIf branch && branch.getThenStatement() == null) {
      add(visit, nodes, ";", source.findUnnested(";", visit.start, visit.end));
    }
  }

  private static void add(Visit visit, Nodes nodes, String delimiter, int at) {
    if (at != Nodes.NONE) {
      nodes.addWord(visit.index, "Delimiter", "delimiter", delimiter, at);
    }
  }
}
