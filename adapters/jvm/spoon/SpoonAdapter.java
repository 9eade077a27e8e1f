package treemill;

import java.io.File;
import java.util.List;
import org.eclipse.jdt.core.compiler.CategorizedProblem;
import org.eclipse.jdt.internal.compiler.CompilationResult;
import org.eclipse.jdt.internal.compiler.DefaultErrorHandlingPolicies;
import org.eclipse.jdt.internal.compiler.batch.CompilationUnit;
import org.eclipse.jdt.internal.compiler.classfmt.ClassFileConstants;
import org.eclipse.jdt.internal.compiler.impl.CompilerOptions;
import org.eclipse.jdt.internal.compiler.parser.Parser;
import org.eclipse.jdt.internal.compiler.problem.DefaultProblemFactory;
import org.eclipse.jdt.internal.compiler.problem.ProblemReporter;
import spoon.compiler.Environment;
import spoon.reflect.declaration.CtCompilationUnit;
import spoon.reflect.factory.Factory;
import spoon.reflect.factory.FactoryImpl;
import spoon.support.DefaultCoreFactory;
import spoon.support.StandardEnvironment;
import spoon.support.compiler.jdt.JDTBasedSpoonCompiler;

/** Spoon's model of one file on its own, in no-classpath mode. */
final class SpoonAdapter implements Mapping<List<CtCompilationUnit>> {
  private static final String MODULE_FILE = "module-info.java";

  private final CompilerOptions options = new CompilerOptions();
  private final DefaultProblemFactory problems = new DefaultProblemFactory();

  // Given no class path, the compiler would resolve names against Spoon's own jars.
  private final String[] classPath = {
    System.getProperty("java.class.path").split(File.pathSeparator)[0]
  };

  private SpoonAdapter() {
    options.sourceLevel = ClassFileConstants.JDK21;
    options.complianceLevel = ClassFileConstants.JDK21;
    options.targetJDK = ClassFileConstants.JDK21;
  }

  public static void main(String[] arguments) {
    Protocol.run(arguments, SpoonAdapter::new);
  }

  /** The list is empty for a file that declares nothing. */
  @Override
  public List<CtCompilationUnit> parse(String text) throws SyntaxError {
    String fileName = checkSyntax(text);
    Environment environment = new StandardEnvironment();
    environment.setNoClasspath(true);
    environment.setComplianceLevel(21);
    environment.setSourceClasspath(classPath);
    environment.setIgnoreDuplicateDeclarations(true);
    environment.disableConsistencyChecks();
    // Spoon rewrites the text of comments, and loses some. They are taken from the source.
    environment.setCommentEnabled(false);
    Factory factory = new FactoryImpl(new DefaultCoreFactory(), environment);
    JDTBasedSpoonCompiler compiler = new JDTBasedSpoonCompiler(factory);
    compiler.addInputSource(new TextInMemory(text, fileName));
    compiler.build();
    return List.copyOf(factory.CompilationUnit().getMap().values());
  }

  /**
   * Spoon builds a model from whatever its compiler recovers, and mixes syntax errors with
   * unresolved names, so that compiler's parser reads the text first. Returns a file name that
   * suits the text.
   */
  private String checkSyntax(String text) throws SyntaxError {
    CategorizedProblem error = firstError(text, "Unit.java");
    if (error == null) {
      return "Unit.java";
    }
    if (text.contains("module") && firstError(text, MODULE_FILE) == null) {
      return MODULE_FILE;
    }
    throw SyntaxError.at(text, error.getSourceStart(), error.getMessage());
  }

  private CategorizedProblem firstError(String text, String fileName) {
    CompilationUnit unit = new CompilationUnit(text.toCharArray(), fileName, null);
    CompilationResult result = new CompilationResult(unit, 0, 1, options.maxProblemsPerUnit);
    ProblemReporter reporter =
        new ProblemReporter(
            DefaultErrorHandlingPolicies.proceedWithAllProblems(), options, problems);
    new Parser(reporter, false).parse(unit, result);
    return result.hasErrors() ? result.getErrors()[0] : null;
  }

  @Override
  public void write(List<CtCompilationUnit> units, Source source, Nodes nodes) {
    new SpoonWalk(source, nodes).addFile(units);
  }
}
