package treemill;

import java.util.ArrayList;
import java.util.List;
import spoon.reflect.cu.SourcePosition;
import spoon.reflect.declaration.CtConstructor;
import spoon.reflect.declaration.CtElement;
import spoon.reflect.declaration.CtParameter;
import spoon.reflect.declaration.CtRecordComponent;
import spoon.reflect.declaration.CtTypeMember;
import spoon.reflect.reference.CtReference;

/** An element of Spoon's model on its way through the walk. */
final class Visit {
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

  /** Takes the element's position, if it is really its own. */
  void place() {
    anchor = parent.anchor;
    // A record's component calls itself implicit, though it is written.
    boolean isImplicit = element.isImplicit() && !(element instanceof CtRecordComponent);
    isMadeUp =
        parent.isMadeUp
            || element instanceof CtTypeMember && isImplicit
            || element instanceof CtParameter
                && parent.element instanceof CtConstructor<?> constructor
                && constructor.isCompactConstructor();
    isWritten = parent.isWritten && !isImplicit && !isMadeUp;
    SourcePosition position = element.getPosition();
    if (isMadeUp || isImplicit || !position.isValidPosition()) {
      return;
    }
    int from = position.getSourceStart();
    int to = position.getSourceEnd() + 1;
    // A reference that Spoon worked out may be a copy of a written one, position and all.
    boolean isCopy =
        element instanceof CtReference
            && (!parent.isWritten || from < parent.anchor.start || to > parent.anchor.end);
    if (!isCopy && 0 <= from && from < to) {
      start = from;
      end = to;
      anchor = this;
      isWritten = true;
    }
  }
}
