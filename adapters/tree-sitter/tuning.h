// Two shortcuts through the runtime's hottest paths. Neither changes a tree: the tests compare this route with the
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
  uint16_t *table = ts_calloc(dense.large_state_count * width, sizeof(uint16_t));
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

static void use_fast_advance(TSParser *parser) { parser->lexer.data.advance = fast_advance; }
