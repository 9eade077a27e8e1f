package treemill;

import spoon.reflect.code.CtAssignment;
import spoon.reflect.code.CtBinaryOperator;
import spoon.reflect.code.CtOperatorAssignment;
import spoon.reflect.code.CtUnaryOperator;
import spoon.reflect.code.UnaryOperatorKind;
import spoon.reflect.declaration.CtElement;
import spoon.reflect.visitor.OperatorHelper;

/** An operator, which Spoon keeps as a constant, and the operand before it, which may be null. */
record Operator(String text, CtElement left) {
  /** Null for an element that has none. */
  static Operator of(CtElement element) {
    if (element instanceof CtBinaryOperator<?> binary) {
      return new Operator(
          OperatorHelper.getOperatorText(binary.getKind()), binary.getLeftHandOperand());
    } else if (element instanceof CtOperatorAssignment<?, ?> compound) {
      return new Operator(
          OperatorHelper.getOperatorText(compound.getKind()) + "=", compound.getAssigned());
    } else if (element instanceof CtAssignment<?, ?> assignment) {
      return new Operator("=", assignment.getAssigned());
    } else if (element instanceof CtUnaryOperator<?> unary) {
      boolean isPostfix =
          unary.getKind() == UnaryOperatorKind.POSTINC
              || unary.getKind() == UnaryOperatorKind.POSTDEC;
      return new Operator(
          OperatorHelper.getOperatorText(unary.getKind()), isPostfix ? unary.getOperand() : null);
    }
    return null;
  }
}
