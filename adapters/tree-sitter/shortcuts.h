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

// Steps to the next UTF-16 unit where that is all there is to do: within a line and a piece, and not onto a pair.
static void fast_advance(TSLexer *data, bool skip) {
  Lexer *lexer = (Lexer *)data;
  uint32_t byte = lexer->current_position.bytes;
  uint32_t next = byte + 2 - lexer->chunk_start;
  if (lexer->lookahead_size == 2 && data->lookahead != '\n' && byte > 0 && lexer->chunk && next < lexer->chunk_size) {
    uint16_t unit = *(const uint16_t *)(lexer->chunk + next);
    if (!U16_IS_LEAD(unit)) {
      data->lookahead = unit;
      lexer->current_position.bytes = byte + 2;
      lexer->current_position.extent.column += 2;
      ts_lexer__increment_column_data(lexer);
      if (skip) lexer->token_start_position = lexer->current_position;
      return;
    }
  }
  ts_lexer__advance(data, skip);
}

static inline bool is_plain(uint16_t unit) {
  return unit >= ' ' && unit <= '~' && unit != '*' && unit != '"' && unit != '\\';
}

// Half of real code is comments and indentation, where the lexer stays in one state. So from a space, this jumps to the
// last of the spaces being skipped or, in a token that starts with a slash, to the last of the plain characters.
static void striding_advance(TSLexer *data, bool skip) {
  Lexer *lexer = (Lexer *)data;
  uint32_t byte = lexer->current_position.bytes, token_start = lexer->token_start_position.bytes;
  if (data->lookahead == ' ' && lexer->chunk && token_start >= lexer->chunk_start) {
    const uint16_t *units = (const uint16_t *)lexer->chunk;
    uint32_t from = (byte - lexer->chunk_start) / 2, to = from, last = lexer->chunk_size / 2 - 1;
    if (skip) {
      while (to < last && units[to + 1] == ' ') to++;
    } else if (byte >= token_start + 4 && units[(token_start - lexer->chunk_start) / 2] == '/') {
      while (to < last && is_plain(units[to + 1])) to++;
    }
    lexer->current_position.bytes += 2 * (to - from);
    lexer->current_position.extent.column += 2 * (to - from);
    ts_lexer__invalidate_column_data(lexer);
  }
  fast_advance(data, skip);
}

static inline TSStateId fast_next_state(const TSLanguage *language, TSStateId state, TSSymbol symbol) {
  bool is_rule = symbol >= language->token_count && symbol < language->symbol_count;
  return is_rule ? ts_language_lookup(language, state, symbol) : ts_language_next_state(language, state, symbol);
}

// Pops along a stack that has not forked, which needs none of the bookkeeping of a search through a graph.
static inline StackSliceArray fast_pop(Stack *stack, StackVersion version, uint32_t count) {
  StackNode *top = stack->heads.contents[version].node, *bottom = top;
  uint32_t length = 0;
  for (uint32_t counted = 0; counted < count; length++, bottom = bottom->links[0].node) {
    if (bottom->link_count != 1 || !bottom->links[0].subtree.ptr) return ts_stack_pop_count(stack, version, count);
    counted += !ts_subtree_extra(bottom->links[0].subtree);
  }
  // The parent node will be built in the room after its children.
  size_t bytes = ts_subtree_alloc_size(length);
  SubtreeArray children = {.contents = ts_malloc(bytes), .size = length, .capacity = bytes / sizeof(Subtree)};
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
