// The tokens of Python 3.13, after chapter 2 of the Python Language Reference.
//
// It gives a NEWLINE for every run of line breaks. src/parsers/antlr/python-layout.ts then keeps those that end a
// statement, and adds INDENT and DEDENT.
lexer grammar PythonLexer;

tokens { INDENT, DEDENT, FSTRING_START, FSTRING_TEXT, FSTRING_END }

// Each open bracket pushes a mode. So the top of the stack says whether the innermost one began a field of an f-string.
@members {
    private closeBracket(): void {
        if (this.modeStack.length > 0) this.popMode();
    }

    /** Directly in a field, a colon starts the format specification, even the colon of `:=`. */
    private afterColon(): void {
        if (!this.modeStack.at(-1)) return;
        this.inputStream.seek(this.tokenStartCharIndex + 1);
        this.type = PythonLexer.COLON;
        this.mode = PythonLexer.IN_FORMAT_SPEC;
    }
}

// Keywords

FALSE: 'False';
NONE: 'None';
TRUE: 'True';
AND: 'and';
AS: 'as';
ASSERT: 'assert';
ASYNC: 'async';
AWAIT: 'await';
BREAK: 'break';
CLASS: 'class';
CONTINUE: 'continue';
DEF: 'def';
DEL: 'del';
ELIF: 'elif';
ELSE: 'else';
EXCEPT: 'except';
FINALLY: 'finally';
FOR: 'for';
FROM: 'from';
GLOBAL: 'global';
IF: 'if';
IMPORT: 'import';
IN: 'in';
IS: 'is';
LAMBDA: 'lambda';
NONLOCAL: 'nonlocal';
NOT: 'not';
OR: 'or';
PASS: 'pass';
RAISE: 'raise';
RETURN: 'return';
TRY: 'try';
WHILE: 'while';
WITH: 'with';
YIELD: 'yield';

// Soft keywords, which are names too

CASE: 'case';
MATCH: 'match';
TYPE: 'type';

// Delimiters and operators

LEFT_PAREN: '(' -> pushMode(DEFAULT_MODE);
LEFT_BRACKET: '[' -> pushMode(DEFAULT_MODE);
LEFT_BRACE: '{' -> pushMode(DEFAULT_MODE);
RIGHT_PAREN: ')' { this.closeBracket(); };
RIGHT_BRACKET: ']' { this.closeBracket(); };
RIGHT_BRACE: '}' { this.closeBracket(); };
COLON: ':' { this.afterColon(); };
WALRUS: ':=' { this.afterColon(); };
SEMICOLON: ';';
COMMA: ',';
DOT: '.';
ELLIPSIS: '...';
ARROW: '->';
BANG: '!';
AT: '@';
PLUS: '+';
MINUS: '-';
STAR: '*';
DOUBLE_STAR: '**';
SLASH: '/';
DOUBLE_SLASH: '//';
PERCENT: '%';
TILDE: '~';
AMPERSAND: '&';
BAR: '|';
CARET: '^';
LEFT_SHIFT: '<<';
RIGHT_SHIFT: '>>';
LESS: '<';
GREATER: '>';
LESS_EQUAL: '<=';
GREATER_EQUAL: '>=';
EQUAL: '==';
NOT_EQUAL: '!=';
ASSIGN: '=';
PLUS_ASSIGN: '+=';
MINUS_ASSIGN: '-=';
STAR_ASSIGN: '*=';
DOUBLE_STAR_ASSIGN: '**=';
SLASH_ASSIGN: '/=';
DOUBLE_SLASH_ASSIGN: '//=';
PERCENT_ASSIGN: '%=';
AT_ASSIGN: '@=';
AMPERSAND_ASSIGN: '&=';
BAR_ASSIGN: '|=';
CARET_ASSIGN: '^=';
LEFT_SHIFT_ASSIGN: '<<=';
RIGHT_SHIFT_ASSIGN: '>>=';

// Literals and names

INTEGER
    : [1-9] ('_'? [0-9])*
    | '0' (('_'? '0')* | [bB] ('_'? [01])+ | [oO] ('_'? [0-7])+ | [xX] ('_'? [0-9a-fA-F])+)
    ;

FLOAT: (Digits '.' Digits? | '.' Digits) Exponent? | Digits Exponent;
IMAGINARY: (FLOAT | Digits) [jJ];

STRING
    : ([uU] | [rR] [bB]? | [bB] [rR]?)?
      ( '\'' (~['\\\r\n] | Escape)* '\''
      | '"' (~["\\\r\n] | Escape)* '"'
      | '\'\'\'' (('\'' '\''?)? (~['\\] | Escape))* '\'\'\''
      | '"""' (('"' '"'?)? (~["\\] | Escape))* '"""'
      )
    ;

SINGLE_START: [fF] '\'' -> type(FSTRING_START), pushMode(IN_SINGLE);
DOUBLE_START: [fF] '"' -> type(FSTRING_START), pushMode(IN_DOUBLE);
LONG_SINGLE_START: [fF] '\'\'\'' -> type(FSTRING_START), pushMode(IN_LONG_SINGLE);
LONG_DOUBLE_START: [fF] '"""' -> type(FSTRING_START), pushMode(IN_LONG_DOUBLE);
RAW_SINGLE_START: RawFormat '\'' -> type(FSTRING_START), pushMode(IN_RAW_SINGLE);
RAW_DOUBLE_START: RawFormat '"' -> type(FSTRING_START), pushMode(IN_RAW_DOUBLE);
RAW_LONG_SINGLE_START: RawFormat '\'\'\'' -> type(FSTRING_START), pushMode(IN_RAW_LONG_SINGLE);
RAW_LONG_DOUBLE_START: RawFormat '"""' -> type(FSTRING_START), pushMode(IN_RAW_LONG_DOUBLE);

NAME: [_\p{XID_Start}] [\p{XID_Continue}]*;

COMMENT: '#' ~[\r\n]* -> channel(HIDDEN);
NEWLINE: [\r\n] [ \t\f\r\n]*;
WHITE_SPACE: ([ \t\f]+ | '\\' LineBreak) -> skip;

fragment Digits: [0-9] ('_'? [0-9])*;
fragment Exponent: [eE] [+\-]? Digits;
fragment LineBreak: '\r' '\n'? | '\n';
fragment Escape: '\\' (~[\r\n] | LineBreak);
fragment RawFormat: [fF] [rR] | [rR] [fF];

// A backslash does not escape a brace.
fragment TextEscape: '\\' (~[{}\r\n] | LineBreak) | '{{' | '}}';
fragment NamedEscape: '\\N{' [a-zA-Z0-9 \-]+ '}';

// The text of an f-string: a mode for each kind of quote, raw or not. A quote that does not close the string, and a
// backslash before a brace, are tokens of their own, which the layout joins to the text around them.

mode IN_SINGLE;
SINGLE_TEXT: ((~['\\{}\r\n] | TextEscape | NamedEscape)+ | '\\') -> type(FSTRING_TEXT);
SINGLE_FIELD: '{' -> type(LEFT_BRACE), pushMode(DEFAULT_MODE);
SINGLE_END: '\'' -> type(FSTRING_END), popMode;

mode IN_DOUBLE;
DOUBLE_TEXT: ((~["\\{}\r\n] | TextEscape | NamedEscape)+ | '\\') -> type(FSTRING_TEXT);
DOUBLE_FIELD: '{' -> type(LEFT_BRACE), pushMode(DEFAULT_MODE);
DOUBLE_END: '"' -> type(FSTRING_END), popMode;

mode IN_LONG_SINGLE;
LONG_SINGLE_TEXT: ((~['\\{}] | TextEscape | NamedEscape)+ | ['\\]) -> type(FSTRING_TEXT);
LONG_SINGLE_FIELD: '{' -> type(LEFT_BRACE), pushMode(DEFAULT_MODE);
LONG_SINGLE_END: '\'\'\'' -> type(FSTRING_END), popMode;

mode IN_LONG_DOUBLE;
LONG_DOUBLE_TEXT: ((~["\\{}] | TextEscape | NamedEscape)+ | ["\\]) -> type(FSTRING_TEXT);
LONG_DOUBLE_FIELD: '{' -> type(LEFT_BRACE), pushMode(DEFAULT_MODE);
LONG_DOUBLE_END: '"""' -> type(FSTRING_END), popMode;

mode IN_RAW_SINGLE;
RAW_SINGLE_TEXT: ((~['\\{}\r\n] | TextEscape)+ | '\\') -> type(FSTRING_TEXT);
RAW_SINGLE_FIELD: '{' -> type(LEFT_BRACE), pushMode(DEFAULT_MODE);
RAW_SINGLE_END: '\'' -> type(FSTRING_END), popMode;

mode IN_RAW_DOUBLE;
RAW_DOUBLE_TEXT: ((~["\\{}\r\n] | TextEscape)+ | '\\') -> type(FSTRING_TEXT);
RAW_DOUBLE_FIELD: '{' -> type(LEFT_BRACE), pushMode(DEFAULT_MODE);
RAW_DOUBLE_END: '"' -> type(FSTRING_END), popMode;

mode IN_RAW_LONG_SINGLE;
RAW_LONG_SINGLE_TEXT: ((~['\\{}] | TextEscape)+ | ['\\]) -> type(FSTRING_TEXT);
RAW_LONG_SINGLE_FIELD: '{' -> type(LEFT_BRACE), pushMode(DEFAULT_MODE);
RAW_LONG_SINGLE_END: '\'\'\'' -> type(FSTRING_END), popMode;

mode IN_RAW_LONG_DOUBLE;
RAW_LONG_DOUBLE_TEXT: ((~["\\{}] | TextEscape)+ | ["\\]) -> type(FSTRING_TEXT);
RAW_LONG_DOUBLE_FIELD: '{' -> type(LEFT_BRACE), pushMode(DEFAULT_MODE);
RAW_LONG_DOUBLE_END: '"""' -> type(FSTRING_END), popMode;

mode IN_FORMAT_SPEC;
FORMAT_TEXT: (~[{}] | NamedEscape)+;
SPEC_FIELD: '{' -> type(LEFT_BRACE), pushMode(DEFAULT_MODE);
// As a literal, it would leave the parser's '}' with two rules to choose from.
SPEC_END: [}] -> type(RIGHT_BRACE), popMode;
