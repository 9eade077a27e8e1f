// The delimiters that tree-sitter's C and C++ grammars share.

/** The line break is the one that ends a preprocessor condition. */
export const PUNCTUATION = ["(", ")", "{", "}", "[", "]", "[[", "]]", ";", ",", ".", "::", "\n"];

const ARRAYS = ["array_declarator", "abstract_array_declarator"];

export const PUNCTUATION_UNDER = {
  "[": ARRAYS,
  "]": ARRAYS,
  ",": ["initializer_list", "enumerator_list"],
  "...": ["variadic_parameter"],
  ":": [
    ...["case_statement", "labeled_statement", "bitfield_clause", "enum_specifier"],
    ...["initializer_pair", "generic_expression"],
    ...["gnu_asm_output_operand_list", "gnu_asm_input_operand_list", "gnu_asm_clobber_list", "gnu_asm_goto_list"],
  ],
};

/** Text that a respelling hid from the grammar comes back as flat tokens under these, in C# too. */
export const FLAT = { macro: true, macro_argument: true, preproc_call: true, preproc_branch: true } as const;
