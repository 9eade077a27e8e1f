package treemill;

import spoon.support.compiler.VirtualFile;

/**
 * Spoon copies each file that is not an actual one into the temporary folder, where it stays until
 * the JVM exits, or for good after a kill. It never reads the copy.
 */
final class TextInMemory extends VirtualFile {
  TextInMemory(String text, String name) {
    super(text, name);
  }

  @Override
  public boolean isActualFile() {
    return true;
  }

  /** Becomes an argument of Spoon's compiler. */
  @Override
  public String toString() {
    return getName();
  }
}
