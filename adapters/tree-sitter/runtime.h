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
#include "lexing.h"
#include "shortcuts.h"
#define ts_stack_pop_count fast_pop
#define ts_stack_push fast_push
#define ts_language_next_state fast_next_state

// The parser's own functions are rerouted by their first argument: where it is `TSParser *self`, that is the definition,
// which is renamed, and where it is `self`, that is a call.
#define ts_parser__reduce(first, ...) REDUCE_##first, __VA_ARGS__)
#define REDUCE_TSParser stock_reduce(TSParser
#define REDUCE_self fast_reduce(self
#define ts_parser__call_keyword_lex_fn(first) KEYWORD_##first)
#define KEYWORD_TSParser stock_lex_keyword(TSParser
#define KEYWORD_self lex_keyword(self
// Balancing turns only hidden nodes, for the sake of later edits and searches.
#define ts_parser__balance_subtree(first) BALANCE_##first)
#define BALANCE_TSParser __attribute__((unused)) stock_balance(TSParser
#define BALANCE_self (true
static StackVersion fast_reduce(TSParser *, StackVersion, TSSymbol, uint32_t, int, uint16_t, bool, bool);
static bool lex_keyword(TSParser *);
#include "parser.c"

#include "parsing.h"
