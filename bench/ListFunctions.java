import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.LineMap;
import com.sun.source.tree.MethodTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.SourcePositions;
import com.sun.source.util.TreeScanner;
import com.sun.source.util.Trees;
import com.sun.tools.javac.tree.JCTree;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/**
 * Prints each function that javac finds under a folder: its id, its name, and where it starts and
 * ends.
 */
final class ListFunctions {
  public static void main(String[] arguments) throws IOException {
    Path root = Path.of(arguments[0]);
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    try (StandardJavaFileManager files =
            compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8);
        Stream<Path> walk = Files.walk(root)) {
      for (Path path : walk.filter(file -> file.toString().endsWith(".java")).toList()) {
        List<String> options = List.of("-proc:none");
        JavacTask task =
            (JavacTask)
                compiler.getTask(null, files, null, options, null, files.getJavaFileObjects(path));
        for (CompilationUnitTree unit : task.parse()) {
          System.out.print(
              list(root.relativize(path), unit, Trees.instance(task).getSourcePositions()));
        }
      }
    }
  }

  private static StringBuilder list(
      Path path, CompilationUnitTree unit, SourcePositions positions) {
    StringBuilder lines = new StringBuilder();
    new TreeScanner<Void, Void>() {
      @Override
      public Void visitMethod(MethodTree method, Void nothing) {
        // The public API has no position for a name.
        lines.append(path).append(':').append(place(unit.getLineMap(), ((JCTree) method).pos));
        lines.append(' ').append(method.getName());
        lines
            .append(' ')
            .append(place(unit.getLineMap(), positions.getStartPosition(unit, method)));
        lines
            .append(' ')
            .append(place(unit.getLineMap(), positions.getEndPosition(unit, method)))
            .append('\n');
        return super.visitMethod(method, nothing);
      }
    }.scan(unit, null);
    return lines;
  }

  /** javac's own columns expand tabs. */
  private static String place(LineMap lines, long offset) {
    long line = lines.getLineNumber(offset);
    return line + ":" + (offset - lines.getStartPosition(line) + 1);
  }
}
