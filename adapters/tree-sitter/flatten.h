// Writes a tree in pre-order into the columns of src/tree/tree.ts.
//
// It reads the runtime's subtrees directly: the public cursor looks up each node's field and alias by climbing
// through its hidden ancestors, where one descent can hand both down.

enum { TYPE, FIELD, PARENT, SIZE, START, END, TOKEN, COLUMN_COUNT };
enum { NO_TOKEN, SOURCE_TOKEN };

typedef Array(int32_t) NodeList;

// A subtree whose children are still to be written.
typedef struct {
  const SubtreeHeapData *subtree;
  uint32_t byte;    // Where its leading white space begins.
  int32_t first;    // The number of its first visible descendant.
  int32_t parent;   // Itself, or the nearest visible node above.
  TSFieldId field;  // What a hidden subtree passes on to its children.
} Branch;

typedef struct {
  int32_t *cells;
  size_t node_count;
  const int32_t *type_of_symbol;
  uint32_t error_index;
  NodeList faulty;
} Columns;

static inline TSFieldId field_at(const TSLanguage *language, uint16_t production, uint32_t slot, TSFieldId inherited) {
  const TSFieldMapEntry *entry, *end;
  ts_language_field_map(language, production, &entry, &end);
  for (; entry < end; entry++) {
    if (!entry->inherited && entry->child_index == slot) return entry->field_id;
  }
  return inherited;
}

// Writes `subtree` as the next child of `place`.
static inline void write_node(Columns *columns, Subtree subtree, TSSymbol symbol, TSFieldId field, Branch place) {
  const size_t count = columns->node_count;
  uint32_t start = place.byte + ts_subtree_padding(subtree).bytes, length = ts_subtree_size(subtree).bytes;
  uint32_t descendants = ts_subtree_visible_descendant_count(subtree);
  int32_t *cell = columns->cells + place.first;
  cell[TYPE * count] = columns->type_of_symbol[symbol < columns->error_index ? symbol : columns->error_index];
  cell[FIELD * count] = field;
  cell[PARENT * count] = place.parent;
  cell[SIZE * count] = (int32_t)descendants + 1;
  cell[START * count] = (int32_t)(start / 2);
  cell[END * count] = (int32_t)((start + length) / 2);
  cell[TOKEN * count] = descendants == 0 && length > 0 ? SOURCE_TOKEN : NO_TOKEN;
  if (ts_subtree_error_cost(subtree) > 0) array_push(&columns->faulty, place.first);
}

static int compare_nodes(const void *one, const void *other) { return *(const int32_t *)one - *(const int32_t *)other; }

// Returns the nodes that are or hold a syntax error, ascending. `type_of_symbol` ends with the type of ERROR.
//
// A subtree knows how many nodes it holds, so any order of visits can number them. This goes from right to left, which
// reads memory in the reverse of the order in which the parser filled it, and seldom misses the cache.
__attribute__((flatten)) static NodeList flatten(const TSTree *tree, const int32_t *type_of_symbol, int32_t *cells,
                                                 size_t node_count) {
  const TSLanguage *language = tree->language;
  Columns columns = {cells, node_count, type_of_symbol, ts_language_symbol_count(language), array_new()};
  Array(Branch) stack = array_new();
  write_node(&columns, tree->root, ts_subtree_symbol(tree->root), 0, (Branch){.parent = -1});
  if (node_count > 1) array_push(&stack, ((Branch){.subtree = tree->root.ptr, .first = 1}));

  while (stack.size > 0) {
    Branch place = array_pop(&stack);
    const uint16_t production = place.subtree->production_id;
    const Subtree *children = ts_subtree_children(((Subtree){.ptr = place.subtree}));
    // The position in the grammar's rule, which extras such as comments do not take.
    uint32_t slot = 0;
    for (uint32_t at = 0, count = place.subtree->child_count; at < count; at++) {
      Subtree child = children[at];
      TSSymbol symbol = ts_subtree_symbol(child), alias = 0;
      TSFieldId field = 0;
      if (!ts_subtree_extra(child)) {
        if (symbol != ts_builtin_sym_end) alias = ts_language_alias_at(language, production, slot);
        field = field_at(language, production, slot++, place.field);
      }
      Branch inner = {child.ptr, place.byte, place.first, place.parent, field};
      if ((alias || ts_subtree_visible(child)) && (size_t)place.first < node_count) {
        write_node(&columns, child, alias ? alias : symbol, field, place);
        inner.parent = inner.first++;
        inner.field = 0;
      }
      uint32_t descendants = ts_subtree_visible_descendant_count(child);
      if (descendants > 0) array_push(&stack, inner);
      place.first = inner.first + (int32_t)descendants;
      place.byte += ts_subtree_padding(child).bytes + ts_subtree_size(child).bytes;
    }
  }
  if (columns.faulty.size > 1) qsort(columns.faulty.contents, columns.faulty.size, sizeof(int32_t), compare_nodes);
  return columns.faulty;
}
