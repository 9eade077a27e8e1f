// What stands in for the parser's own functions. runtime.h reroutes the calls.

// The lexer of keywords must see every letter of a word.
static bool lex_keyword(TSParser *parser) {
  void (*advance)(TSLexer *, bool) = parser->lexer.data.advance;
  parser->lexer.data.advance = fast_advance;
  bool is_keyword = stock_lex_keyword(parser);
  parser->lexer.data.advance = advance;
  return is_keyword;
}

// Gives a stack node back, and returns the one below it.
static inline StackNode *recycle(Stack *stack, StackNode *node) {
  array_push(&stack->node_pool, node);
  return node->links[0].node;
}

// The number of nodes that hold the top `count` children, or -1 if the stack forks or is shared there.
static inline int32_t unshared_length(const StackNode *node, uint32_t count) {
  int32_t length = 0;
  for (; count > 0; length++, node = node->links[0].node) {
    if (node->ref_count != 1 || node->link_count != 1 || !node->links[0].subtree.ptr) return -1;
    count -= !ts_subtree_extra(node->links[0].subtree);
  }
  return length;
}

// The runtime reduces onto a new version of the stack, and then drops the old one. Where the parser has one version and
// one action, this moves the children off that version itself.
__attribute__((flatten)) static StackVersion reduce_in_place(TSParser *parser, uint32_t length, TSSymbol symbol,
                                                             int precedence, uint16_t production) {
  Stack *stack = parser->stack;
  StackNode *node = stack->heads.contents[0].node;
  SubtreeArray *extras = &parser->trailing_extras;
  for (extras->size = 0; length > 0 && ts_subtree_extra(node->links[0].subtree); length--) {
    array_push(extras, node->links[0].subtree);
    node = recycle(stack, node);
  }
  SubtreeArray children = room_for_children(length);
  while (length > 0) {
    children.contents[--length] = node->links[0].subtree;
    node = recycle(stack, node);
  }
  stack->heads.contents[0].node = node;

  MutableSubtree parent = ts_subtree_new_node(symbol, &children, production, parser->language);
  parent.ptr->parse_state = node->state;
  parent.ptr->dynamic_precedence += precedence;
  TSStateId state = ts_language_lookup(parser->language, node->state, symbol);
  fast_push(stack, 0, ts_subtree_from_mut(parent), false, state);
  while (extras->size > 0) ts_stack_push(stack, 0, array_pop(extras), false, state);
  return 0;
}

static inline StackVersion fast_reduce(TSParser *parser, StackVersion version, TSSymbol symbol, uint32_t count,
                                       int precedence, uint16_t production, bool is_fragile, bool ends_extra) {
  bool is_alone = parser->stack->heads.size == 1 && !is_fragile && !ends_extra;
  int32_t length = is_alone ? unshared_length(parser->stack->heads.contents[0].node, count) : -1;
  if (length >= 0) return reduce_in_place(parser, length, symbol, precedence, production);
  return stock_reduce(parser, version, symbol, count, precedence, production, is_fragile, ends_extra);
}
