// Writes a tree in pre-order into the columns of src/tree/tree.ts.
//
// It reads the runtime's subtrees directly: the public cursor looks up each node's field and alias by climbing
// through its hidden ancestors, where one descent can hand both down.

enum { TYPE, FIELD, PARENT, SIZE, START, END, TOKEN, COLUMN_COUNT };
enum { NO_TOKEN, SOURCE_TOKEN };

typedef Array(int32_t) NodeList;

// A subtree whose children are being visited.
typedef struct {
  Subtree subtree;
  uint32_t next_child;
  uint32_t next_slot;  // Position in the grammar rule, which extras such as comments do not take.
  uint32_t next_byte;  // Where the next child's leading white space begins.
  int32_t parent;      // The nearest visible node.
  TSFieldId field;     // What a hidden subtree passes on to its children.
} Frame;

static inline TSFieldId field_at(const TSLanguage *language, uint16_t production, uint32_t slot, TSFieldId inherited) {
  const TSFieldMapEntry *entry, *end;
  ts_language_field_map(language, production, &entry, &end);
  for (; entry < end; entry++) {
    if (!entry->inherited && entry->child_index == slot) return entry->field_id;
  }
  return inherited;
}

// The walk is bound by cache misses, since it goes the opposite way to how the nodes were made.
static inline void prefetch_children(Subtree subtree) {
  const Subtree *children = ts_subtree_children(subtree);
  for (uint32_t child = 0; child < subtree.ptr->child_count; child++) {
    if (!children[child].data.is_inline) __builtin_prefetch(&children[child].ptr->child_count);
  }
}

// Returns the nodes that are or hold a syntax error. `type_of_symbol` ends with the type of ERROR.
static NodeList flatten(const TSTree *tree, const int32_t *type_of_symbol, int32_t *cells, size_t node_count) {
  const TSLanguage *language = tree->language;
  const uint32_t error_index = ts_language_symbol_count(language);
  NodeList faulty = array_new();
  Array(Frame) stack = array_new();
  int32_t next_node = 0;

  Subtree subtree = tree->root;
  TSSymbol alias = 0;
  Frame entered = {.subtree = subtree, .parent = -1};
  for (;;) {
    if (next_node == 0 || alias || ts_subtree_visible(subtree)) {
      TSSymbol symbol = alias ? alias : ts_subtree_symbol(subtree);
      uint32_t start = entered.next_byte + ts_subtree_padding(subtree).bytes;
      uint32_t length = ts_subtree_size(subtree).bytes;
      uint32_t descendants = ts_subtree_visible_descendant_count(subtree);
      int32_t *cell = cells + next_node;
      cell[TYPE * node_count] = type_of_symbol[symbol < error_index ? symbol : error_index];
      cell[FIELD * node_count] = entered.field;
      cell[PARENT * node_count] = entered.parent;
      cell[SIZE * node_count] = (int32_t)descendants + 1;
      cell[START * node_count] = (int32_t)(start / 2);
      cell[END * node_count] = (int32_t)((start + length) / 2);
      cell[TOKEN * node_count] = descendants == 0 && length > 0 ? SOURCE_TOKEN : NO_TOKEN;
      if (ts_subtree_error_cost(subtree) > 0) array_push(&faulty, next_node);
      entered.parent = next_node++;
      entered.field = 0;
    }
    if (ts_subtree_visible_descendant_count(subtree) > 0) {
      array_push(&stack, entered);
      prefetch_children(subtree);
    }

    while (stack.size > 0 && array_back(&stack)->next_child == array_back(&stack)->subtree.ptr->child_count) {
      stack.size--;
    }
    if (stack.size == 0 || (size_t)next_node == node_count) break;

    Frame *frame = array_back(&stack);
    subtree = ts_subtree_children(frame->subtree)[frame->next_child++];
    entered = (Frame){.subtree = subtree, .next_byte = frame->next_byte, .parent = frame->parent};
    frame->next_byte += ts_subtree_total_bytes(subtree);
    alias = 0;
    if (!ts_subtree_extra(subtree)) {
      uint16_t production = frame->subtree.ptr->production_id;
      if (ts_subtree_symbol(subtree) != ts_builtin_sym_end) {
        alias = ts_language_alias_at(language, production, frame->next_slot);
      }
      entered.field = field_at(language, production, frame->next_slot++, frame->field);
    }
  }
  return faulty;
}
