// The Node-API face of the native route: a grammar in, then one call a file that returns its whole tree as columns.
#include "runtime.h"

#include <node_api.h>

#include "flatten.h"
#include "scanner.h"

// How grammar packages mark their `language` export.
static const napi_type_tag LANGUAGE_TAG = {0x8AF2E5212AD58ABF, 0xD5006CAD83ABBA16};

// The deadline is checked before each piece of text, so it holds even while one token is scanning a huge file.
#define PIECE_UNITS 32768

// What one parse may allocate. The densest real code needs under half of this for each UTF-16 unit.
#define BUDGET_BYTES ((size_t)256 << 20)
#define BUDGET_BYTES_PER_UNIT 400

typedef struct {
  TSLanguage language;
  bool may_stride;
  ScannerGuard guard;
  Arena arena;
  TSParser *parser;  // In the arena, during a parse.
} Grammar;

typedef struct {
  const char16_t *units;
  size_t length;
  double deadline;
  bool timed_out;
} Source;

static bool is_late(Source *source) {
  source->timed_out = source->timed_out || now_in_milliseconds() > source->deadline;
  return source->timed_out;
}

static bool should_cancel(TSParseState *state) { return is_late(state->payload); }

static const char *read_piece(void *payload, uint32_t byte, TSPoint point, uint32_t *byte_count) {
  (void)point;
  Source *source = payload;
  size_t from = byte / 2;
  if (from >= source->length || is_late(source)) {
    *byte_count = 0;
    return "";
  }
  size_t remaining = source->length - from;
  *byte_count = 2 * (uint32_t)(remaining < PIECE_UNITS ? remaining : PIECE_UNITS);
  return (const char *)(source->units + from);
}

static napi_value fail(napi_env env, const char *message) {
  napi_throw_error(env, NULL, message);
  return NULL;
}

static void set_name(napi_env env, napi_value names, uint32_t index, const char *name) {
  napi_value value;
  napi_create_string_utf8(env, name, NAPI_AUTO_LENGTH, &value);
  napi_set_element(env, names, index, value);
}

static void delete_grammar(napi_env env, void *data, void *hint) {
  (void)env;
  (void)hint;
  Grammar *grammar = data;
  arena_clear(&grammar->arena, 0);
  if (grammar->guard.locale) freelocale(grammar->guard.locale);
  free((void *)grammar->language.parse_table);
  free(grammar);
}

// open(language, mayStride, maxScannerBytes) returns { handle, symbols, fields }. Symbols that never show in a tree are
// holes.
static napi_value open_grammar(napi_env env, napi_callback_info info) {
  size_t argument_count = 3;
  napi_value arguments[3];
  uint32_t max_scanner_bytes = TREE_SITTER_SERIALIZATION_BUFFER_SIZE;
  bool is_language = false, may_stride = false;
  void *pointer = NULL;
  napi_get_cb_info(env, info, &argument_count, arguments, NULL, NULL);
  napi_get_value_bool(env, arguments[1], &may_stride);
  napi_get_value_uint32(env, arguments[2], &max_scanner_bytes);
  if (napi_get_value_external(env, arguments[0], &pointer) == napi_ok) {
    napi_check_object_type_tag(env, arguments[0], &LANGUAGE_TAG, &is_language);
  }
  if (!is_language) return fail(env, "not the `language` export of a tree-sitter grammar");

  const TSLanguage *language = pointer;
  if (language->abi_version < TREE_SITTER_MIN_COMPATIBLE_LANGUAGE_VERSION ||
      language->abi_version > TREE_SITTER_LANGUAGE_VERSION) {
    return fail(env, "the grammar was generated for another version of tree-sitter");
  }

  Grammar *grammar = ts_current_malloc(sizeof(Grammar));
  *grammar = (Grammar){.language = with_dense_table(language), .may_stride = may_stride};
  grammar->guard = guard_scanner(&grammar->language, max_scanner_bytes);

  napi_value result, handle, symbols, fields;
  uint32_t symbol_count = ts_language_symbol_count(language);
  napi_create_external(env, grammar, delete_grammar, NULL, &handle);
  napi_create_array_with_length(env, symbol_count, &symbols);
  for (TSSymbol symbol = 0; symbol < symbol_count; symbol++) {
    if (ts_language_symbol_metadata(language, symbol).visible) {
      set_name(env, symbols, symbol, ts_language_symbol_name(language, symbol));
    }
  }
  napi_create_array(env, &fields);
  for (TSFieldId field = 1; field <= language->field_count; field++) {
    set_name(env, fields, field - 1u, ts_language_field_name_for_id(language, field));
  }
  napi_create_object(env, &result);
  napi_set_named_property(env, result, "handle", handle);
  napi_set_named_property(env, result, "symbols", symbols);
  napi_set_named_property(env, result, "fields", fields);
  return result;
}

static int32_t *add_int32_array(napi_env env, napi_value object, const char *name, size_t length) {
  napi_value buffer, array;
  void *data;
  if (napi_create_arraybuffer(env, length * sizeof(int32_t), &data, &buffer) != napi_ok) return NULL;
  napi_create_typedarray(env, napi_int32_array, length, buffer, 0, &array);
  napi_set_named_property(env, object, name, array);
  return data;
}

static napi_value flat_tree(napi_env env, const TSTree *tree, const int32_t *type_of_symbol) {
  napi_value result;
  uint32_t node_count = ts_subtree_visible_descendant_count(tree->root) + 1;
  napi_create_object(env, &result);
  int32_t *cells = add_int32_array(env, result, "cells", (size_t)node_count * COLUMN_COUNT);
  if (!cells) return NULL;

  NodeList faulty = flatten(tree, type_of_symbol, cells, node_count);
  int32_t *copy = add_int32_array(env, result, "faulty", faulty.size);
  if (copy && faulty.size) memcpy(copy, faulty.contents, faulty.size * sizeof(int32_t));
  return result;
}

static napi_value parse_in_arena(napi_env env, Grammar *grammar, napi_value text, size_t length, const int32_t *types) {
  TSParser *parser = grammar->parser = ts_parser_new();
  ts_parser_set_language(parser, &grammar->language);
  parser->lexer.data.advance = grammar->may_stride ? striding_advance : fast_advance;

  char16_t *units = ts_malloc((length + 1) * sizeof(char16_t));
  napi_get_value_string_utf16(env, text, units, length + 1, NULL);
  Source source = {units, length, grammar->arena.deadline, false};
  TSInput input = {.payload = &source, .read = read_piece, .encoding = TSInputEncodingUTF16LE};
  TSParseOptions options = {.payload = &source, .progress_callback = should_cancel};
  TSTree *tree = ts_parser_parse_with_options(parser, NULL, input, options);
  if (source.timed_out) longjmp(*grammar->arena.give_up, OUT_OF_TIME);
  return tree ? flat_tree(env, tree, types) : fail(env, "tree-sitter gave no tree");
}

static napi_value parse_or_give_up(napi_env env, Grammar *grammar, napi_value text, size_t length, const int32_t *types) {
  jmp_buf give_up;
  napi_value lack;
  grammar->arena.give_up = &give_up;
  switch (setjmp(give_up)) {
    case 0:
      return parse_in_arena(env, grammar, text, length, types);
    case OUT_OF_TIME:
      napi_create_string_utf8(env, "time", NAPI_AUTO_LENGTH, &lack);
      return lack;
    case OUT_OF_SCANNER_STATE:
      napi_create_string_utf8(env, "scanner", NAPI_AUTO_LENGTH, &lack);
      return lack;
    default:
      napi_create_string_utf8(env, "memory", NAPI_AUTO_LENGTH, &lack);
      return lack;
  }
}

// parse(handle, text, typeOfSymbol, milliseconds) returns { cells, faulty }, or what ran out: "time", "memory" or
// "scanner".
static napi_value parse_text(napi_env env, napi_callback_info info) {
  size_t argument_count = 4, length, symbol_count;
  napi_value arguments[4];
  void *handle, *type_of_symbol;
  double milliseconds;
  napi_get_cb_info(env, info, &argument_count, arguments, NULL, NULL);
  if (napi_get_value_external(env, arguments[0], &handle) != napi_ok ||
      napi_get_value_string_utf16(env, arguments[1], NULL, 0, &length) != napi_ok ||
      napi_get_typedarray_info(env, arguments[2], NULL, &symbol_count, &type_of_symbol, NULL, NULL) != napi_ok ||
      napi_get_value_double(env, arguments[3], &milliseconds) != napi_ok) {
    return fail(env, "expected a handle, a text, an Int32Array and a time limit");
  }
  Grammar *grammar = handle;
  if (symbol_count <= ts_language_symbol_count(&grammar->language)) return fail(env, "too few node types");

  current_arena = &grammar->arena;
  grammar->arena.deadline = now_in_milliseconds() + milliseconds;
  grammar->arena.bytes_left = BUDGET_BYTES + BUDGET_BYTES_PER_UNIT * length;
  grammar->parser = NULL;
  current_guard = &grammar->guard;
  // A null locale changes nothing.
  locale_t locale_before = uselocale(grammar->guard.locale);
  napi_value result = parse_or_give_up(env, grammar, arguments[1], length, type_of_symbol);
  uselocale(locale_before);
  // A grammar's external scanner is the one thing that has memory outside the arena.
  if (grammar->parser) ts_parser__external_scanner_destroy(grammar->parser);
  arena_clear(&grammar->arena, KEPT_BLOCKS);
  return result;
}

NAPI_MODULE_INIT() {
  napi_property_descriptor functions[] = {
      {.utf8name = "open", .method = open_grammar},
      {.utf8name = "parse", .method = parse_text},
  };
  napi_define_properties(env, exports, 2, functions);
  return exports;
}
