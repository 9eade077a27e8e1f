// The yardstick: the stock tree-sitter runtime through its public API, parsing and doing nothing with the tree.
#include "lib.c"

#include <node_api.h>

// parse(language, utf16Buffer)
static napi_value parse(napi_env env, napi_callback_info info) {
  static _Thread_local TSParser *parser;
  size_t argument_count = 2, length;
  napi_value arguments[2];
  void *language, *text;
  napi_get_cb_info(env, info, &argument_count, arguments, NULL, NULL);
  napi_get_value_external(env, arguments[0], &language);
  napi_get_buffer_info(env, arguments[1], &text, &length);
  if (!parser) {
    parser = ts_parser_new();
    ts_parser_set_language(parser, language);
  }
  ts_tree_delete(ts_parser_parse_string_encoding(parser, NULL, text, (uint32_t)length, TSInputEncodingUTF16LE));
  return NULL;
}

NAPI_MODULE_INIT() {
  napi_property_descriptor function = {.utf8name = "parse", .method = parse};
  napi_define_properties(env, exports, 1, &function);
  return exports;
}
