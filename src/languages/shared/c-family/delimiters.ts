// The delimiters that tree-sitter's C and C++ grammars share.

/** The line break is the one that ends a preprocessor condition. */
export const PUNCTUATION = ["(", ")", "{", "}", "[", "]", "[[", "]]", ";", ",", ".", "...", "::", "\n"];

export const COLON_PARENTS = [
  ...["case_statement", "labeled_statement", "bitfield_clause", "enum_specifier"],
  ...["initializer_pair", "generic_expression"],
  ...["gnu_asm_output_operand_list", "gnu_asm_input_operand_list", "gnu_asm_clobber_list", "gnu_asm_goto_list"],
];
