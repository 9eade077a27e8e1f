// tree-sitter's runtime, compiled into the addon's own unit with some of its calls rerouted. The headers here use its
// internals, which is why package.json pins its exact version.
#include "arena.h"

// A tree never leaves its thread, so its reference counts need not be atomic.
#define TREE_SITTER_ATOMIC_H_
#define atomic_load(pointer) (*(pointer))
#define atomic_inc(pointer) (++*(pointer))
#define atomic_dec(pointer) (--*(pointer))

#include "alloc.c"
#include "get_changed_ranges.c"
#include "language.c"
#include "lexer.c"
#include "node.c"
#include "stack.c"
#include "subtree.c"
#include "tree.c"
#include "tree_cursor.c"
#include "wasm_store.c"

// These stand between the parser and the parts above.
#include "shortcuts.h"
#define ts_stack_pop_count fast_pop
#define ts_stack_push fast_push
#define ts_language_next_state fast_next_state
#include "parser.c"
