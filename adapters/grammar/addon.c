// Exports one tree-sitter grammar as its npm package would, where that has no prebuild for this machine. It is compiled
// with the grammar's parser.c and scanner.c, and LANGUAGE names the function that they define.
#include <node_api.h>

// How grammar packages mark their `language` export.
static const napi_type_tag LANGUAGE_TAG = {0x8AF2E5212AD58ABF, 0xD5006CAD83ABBA16};

void *LANGUAGE(void);

NAPI_MODULE_INIT() {
  napi_value language;
  napi_create_external(env, LANGUAGE(), NULL, NULL, &language);
  napi_type_tag_object(env, language, &LANGUAGE_TAG);
  napi_set_named_property(env, exports, "language", language);
  return exports;
}
