package treemill;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;

/** The fast mode of the foreign parser: a greeting, then one line of JSON for each line read. */
final class Protocol<Parsed> {
  // Address space: only what a deep file touches is ever backed by memory.
  private static final long STACK_BYTES = 256L << 20;

  private final Mapping<Parsed> mapping;

  private Protocol(Mapping<Parsed> mapping) {
    this.mapping = mapping;
  }

  /**
   * Serves standard input, or with {@code --bare LIST} only parses the files in LIST. Never
   * returns.
   */
  static <Parsed> void run(String[] arguments, Supplier<Mapping<Parsed>> mapping) {
    // Whatever a library prints must not be taken for an answer.
    System.setOut(System.err);
    Runnable work =
        () -> {
          try {
            Protocol<Parsed> protocol = new Protocol<>(mapping.get());
            if (arguments.length == 2 && arguments[0].equals("--bare")) {
              protocol.parseAll(Path.of(arguments[1]));
            } else {
              protocol.serve();
            }
          } catch (IOException | RuntimeException | Error failure) {
            failure.printStackTrace();
            System.exit(1);
          }
          // A library's own threads would keep the process alive.
          System.exit(0);
        };
    new Thread(null, work, "parser", STACK_BYTES).start();
  }

  private void parseAll(Path list) throws IOException {
    for (String file : Files.readAllLines(list)) {
      if (file.isEmpty()) {
        continue;
      }
      try {
        mapping.parse(new String(Files.readAllBytes(Path.of(file)), StandardCharsets.UTF_8));
      } catch (SyntaxError | StackOverflowError | RuntimeException | AssertionError refusal) {
        System.err.println(file + ": " + refusal);
      }
    }
  }

  private void serve() throws IOException {
    JsonFactory json =
        new JsonFactoryBuilder()
            .streamReadConstraints(
                StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
            .rootValueSeparator("")
            .build();
    JsonGenerator output =
        json.createGenerator(
            new BufferedOutputStream(new FileOutputStream(FileDescriptor.out), 1 << 16));
    output.writeStartObject();
    output.writeNumberField("protocol", 1);
    output.writeStringField("version", System.getProperty("treemill.version", "unknown"));
    output.writeStringField("offsets", "utf-16");
    endLine(output);

    JsonParser input = json.createParser(System.in);
    while (input.nextToken() != null) {
      String text = readText(input);
      output.writeStartObject();
      answer(text, output);
      endLine(output);
    }
  }

  private static String readText(JsonParser request) throws IOException {
    String text = null;
    for (String key = request.nextFieldName(); key != null; key = request.nextFieldName()) {
      request.nextToken();
      if (key.equals("text")) {
        text = request.getText();
      }
      request.skipChildren();
    }
    if (text == null) {
      throw new IOException("A request has no \"text\".");
    }
    return text;
  }

  private void answer(String text, JsonGenerator output) throws IOException {
    Nodes nodes;
    try {
      nodes = nodesOf(text);
    } catch (SyntaxError error) {
      refuse("syntax error", error.getMessage(), output);
      return;
    } catch (StackOverflowError | OutOfMemoryError | RuntimeException | AssertionError failure) {
      if (isOverflow(failure)) {
        refuse("too deep", "its nesting overflowed the parser's stack", output);
      } else {
        refuse("parser failed", failure.toString(), output);
      }
      return;
    }
    nodes.writeTo(output);
  }

  private Nodes nodesOf(String text) throws SyntaxError {
    Parsed parsed = mapping.parse(text);
    Nodes nodes = new Nodes(text.length());
    mapping.write(parsed, new Source(text), nodes);
    return nodes;
  }

  private static boolean isOverflow(Throwable failure) {
    return failure instanceof StackOverflowError
        || failure.getCause() instanceof StackOverflowError;
  }

  private static void refuse(String reason, String message, JsonGenerator output)
      throws IOException {
    output.writeStringField("error", message);
    output.writeStringField("reason", reason);
  }

  private static void endLine(JsonGenerator output) throws IOException {
    output.writeEndObject();
    output.writeRaw('\n');
    output.flush();
  }
}
