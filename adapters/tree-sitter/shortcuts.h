// Shortcuts through the runtime's hottest paths. None changes a tree: the tests compare this route with the
// stock WebAssembly build, on broken files too.

// Above this many cells, a dense table costs more in memory and set-up than it saves.
#define MAX_DENSE_CELLS (4u << 20)

// A grammar stores most parse states as lists to search. This copy has a row for each, which the caller frees.
static TSLanguage with_dense_table(const TSLanguage *language) {
  TSLanguage dense = {0};
  bool has_all_fields = language->abi_version >= LANGUAGE_VERSION_WITH_RESERVED_WORDS;
  memcpy(&dense, language, has_all_fields ? sizeof(TSLanguage) : offsetof(TSLanguage, name));

  size_t width = language->symbol_count;
  if (language->state_count * width <= MAX_DENSE_CELLS) dense.large_state_count = language->state_count;
  uint16_t *table = ts_current_calloc(dense.large_state_count * width, sizeof(uint16_t));
  memcpy(table, language->parse_table, language->large_state_count * width * sizeof(uint16_t));
  for (uint32_t state = language->large_state_count; state < dense.large_state_count; state++) {
    const uint16_t *list =
        language->small_parse_table + language->small_parse_table_map[state - language->large_state_count];
    for (uint16_t groups = *list++; groups > 0; groups--) {
      uint16_t value = *list++;
      for (uint16_t symbols = *list++; symbols > 0; symbols--) table[state * width + *list++] = value;
    }
  }
  dense.parse_table = table;
  return dense;
}

static inline TSStateId fast_next_state(const TSLanguage *language, TSStateId state, TSSymbol symbol) {
  bool is_rule = symbol >= language->token_count && symbol < language->symbol_count;
  return is_rule ? ts_language_lookup(language, state, symbol) : ts_language_next_state(language, state, symbol);
}

// The parent node will be built in the room after its children.
static inline SubtreeArray room_for_children(uint32_t count) {
  size_t bytes = ts_subtree_alloc_size(count);
  return (SubtreeArray){.contents = ts_malloc(bytes), .size = count, .capacity = bytes / sizeof(Subtree)};
}

// Pops along a stack that has not forked, which needs none of the bookkeeping of a search through a graph.
static inline StackSliceArray fast_pop(Stack *stack, StackVersion version, uint32_t count) {
  StackNode *top = stack->heads.contents[version].node, *bottom = top;
  uint32_t length = 0;
  for (uint32_t counted = 0; counted < count; length++, bottom = bottom->links[0].node) {
    if (bottom->link_count != 1 || !bottom->links[0].subtree.ptr) return ts_stack_pop_count(stack, version, count);
    counted += !ts_subtree_extra(bottom->links[0].subtree);
  }
  SubtreeArray children = room_for_children(length);
  for (StackNode *node = top; length > 0; node = node->links[0].node) {
    ts_subtree_retain(children.contents[--length] = node->links[0].subtree);
  }
  StackSlice slice = {children, ts_stack__add_version(stack, version, bottom)};
  stack->slices.size = 0;
  array_push(&stack->slices, slice);
  return stack->slices;
}

// Pushes without clearing the seven links of a stack node that only a fork would use.
static inline void fast_push(Stack *stack, StackVersion version, Subtree subtree, bool is_pending, TSStateId state) {
  if (!subtree.ptr || stack->node_pool.size == 0) {
    ts_stack_push(stack, version, subtree, is_pending, state);
    return;
  }
  StackNode *below = stack->heads.contents[version].node, *node = array_pop(&stack->node_pool);
  stack->heads.contents[version].node = node;
  node->state = state;
  node->ref_count = node->link_count = 1;
  node->links[0] = (StackLink){below, subtree, is_pending};
  node->position = length_add(length_add(below->position, ts_subtree_padding(subtree)), ts_subtree_size(subtree));
  node->error_cost = below->error_cost + ts_subtree_error_cost(subtree);
  node->node_count = below->node_count + stack__subtree_node_count(subtree);
  node->dynamic_precedence = below->dynamic_precedence + ts_subtree_dynamic_precedence(subtree);
}
