// Faster ways for a grammar's lexer to move through the text. `mayStride` in src/parsers/tree-sitter/grammar.ts says
// which lexers may take the long steps.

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

static inline bool is_letter(uint16_t unit) { return (uint16_t)((unit | 32) - 'a') < 26; }

static inline bool is_in_word(uint16_t unit) { return is_letter(unit) | ((uint16_t)(unit - '0') < 10) | (unit == '_'); }

// Whether a comment or a string surely goes on over `unit`, which is not the last of its piece.
static inline bool is_plain(const uint16_t *unit, bool is_block) {
  if (*unit == '*') return unit[1] != '/';
  if (*unit == '\n') return is_block;
  return (uint16_t)(*unit - 1) < 127 && *unit != '"' && *unit != '\\';
}

// Most of real code is indentation, comments and words, and in each the lexer stays in one state. So this jumps to the
// last unit of such a run, and steps on from there.
static void striding_advance(TSLexer *data, bool skip) {
  Lexer *lexer = (Lexer *)data;
  Length *position = &lexer->current_position;
  if (!lexer->chunk || lexer->token_start_position.bytes < lexer->chunk_start) return fast_advance(data, skip);
  const uint16_t *units = (const uint16_t *)lexer->chunk, *last = units + lexer->chunk_size / 2 - 1;
  const uint16_t *token = units + (lexer->token_start_position.bytes - lexer->chunk_start) / 2;
  const uint16_t *from = units + (position->bytes - lexer->chunk_start) / 2, *to = from, *line = NULL;
  if (from >= last) return fast_advance(data, skip);

  if (skip) {
    for (; to < last && (to[1] == ' ' || to[1] == '\n'); to++) {
      if (*to == '\n') position->extent.row++, line = to + 1;
    }
  } else if (from == token && is_letter(*from)) {
    while (to < last && is_in_word(to[1])) to++;
    if (to == last || to[1] == '-') to = from;
  } else if (*from == ' ' && from >= token + 2 && *token == '/') {
    for (bool is_block = token[1] == '*'; to + 1 < last && is_plain(to + 1, is_block); to++) {
      if (*to == '\n') position->extent.row++, line = to + 1;
    }
  }
  if (to > from) {
    position->bytes += 2 * (to - from);
    position->extent.column = line ? 2 * (to - line) : position->extent.column + 2 * (to - from);
    data->lookahead = *to;
    ts_lexer__invalidate_column_data(lexer);
  }
  fast_advance(data, skip);
}
