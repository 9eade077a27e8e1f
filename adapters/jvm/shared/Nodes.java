package treemill;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Map;

/** The columns of one answer. A node is its index, and comes after its parent. */
final class Nodes {
  /**
   * The parent of the root and of a comment, and the start and end of what has no place in the
   * text.
   */
  static final int NONE = -1;

  /** Stands for a node's own slice of the text. It is told from other tokens by identity. */
  private static final Object SLICE = new Object();

  private final Map<String, Integer> types = new LinkedHashMap<>();
  private final Map<String, Integer> fields = new LinkedHashMap<>(Map.of("", 0));
  private final int textLength;
  private int[] type = new int[1024];
  private int[] field = new int[1024];
  private int[] parent = new int[1024];
  private int[] start = new int[1024];
  private int[] end = new int[1024];
  private Object[] token = new Object[1024];
  private int count;

  Nodes(int textLength) {
    this.textLength = textLength;
  }

  /** Adds a node with no token. A range that is not in the text counts as no place. */
  int add(int above, String typeName, String fieldName, int from, int to) {
    if (count == type.length) {
      grow();
    }
    boolean isPlaced = 0 <= from && from <= to && to <= textLength;
    type[count] = intern(types, typeName);
    field[count] = intern(fields, fieldName);
    parent[count] = above;
    start[count] = isPlaced ? from : NONE;
    end[count] = isPlaced ? to : NONE;
    return count++;
  }

  /** Adds a leaf whose token is its slice of the text. */
  void addSlice(int above, String typeName, String fieldName, int from, int to) {
    int node = add(above, typeName, fieldName, from, to);
    token[node] = start[node] == NONE ? null : SLICE;
  }

  /** Adds a leaf for a word that starts at {@code from}, which may be NONE. */
  void addWord(int above, String typeName, String fieldName, String word, int from) {
    int node = add(above, typeName, fieldName, from, from + word.length());
    token[node] = start[node] == NONE ? word : SLICE;
  }

  /** Adds a leaf that treemill will put in the smallest node around it. */
  void addComment(String typeName, int from, int to) {
    addSlice(NONE, typeName, "", from, to);
  }

  void writeTo(JsonGenerator output) throws IOException {
    coverChildren();
    writeNames("types", types, output);
    writeNames("fields", fields, output);
    writeColumn("type", type, output);
    writeColumn("field", field, output);
    writeColumn("parent", parent, output);
    writeColumn("start", start, output);
    writeColumn("end", end, output);
    output.writeArrayFieldStart("token");
    for (int node = 0; node < count; node++) {
      if (token[node] instanceof String word) {
        output.writeString(word);
      } else {
        output.writeNumber(token[node] == SLICE ? 1 : 0);
      }
    }
    output.writeEndArray();
  }

  /**
   * Some parsers hang a node, such as the type in {@code int a, b}, under one that does not reach
   * it.
   */
  private void coverChildren() {
    for (int node = count - 1; node > 0; node--) {
      int above = parent[node];
      if (above != NONE && start[node] != NONE) {
        start[above] = start[above] == NONE ? start[node] : Math.min(start[above], start[node]);
        end[above] = Math.max(end[above], end[node]);
      }
    }
  }

  private void writeColumn(String key, int[] column, JsonGenerator output) throws IOException {
    output.writeFieldName(key);
    ByteBuffer bytes = ByteBuffer.allocate(4 * count).order(ByteOrder.LITTLE_ENDIAN);
    bytes.asIntBuffer().put(column, 0, count);
    byte[] packed = Base64.getEncoder().encode(bytes.array());
    output.writeRawUTF8String(packed, 0, packed.length);
  }

  private static void writeNames(String key, Map<String, Integer> names, JsonGenerator output)
      throws IOException {
    output.writeFieldName(key);
    output.writeArray(names.keySet().toArray(new String[0]), 0, names.size());
  }

  private static int intern(Map<String, Integer> names, String name) {
    Integer number = names.get(name);
    if (number == null) {
      number = names.size();
      names.put(name, number);
    }
    return number;
  }

  private void grow() {
    type = Arrays.copyOf(type, 2 * count);
    field = Arrays.copyOf(field, 2 * count);
    parent = Arrays.copyOf(parent, 2 * count);
    start = Arrays.copyOf(start, 2 * count);
    end = Arrays.copyOf(end, 2 * count);
    token = Arrays.copyOf(token, 2 * count);
  }
}
