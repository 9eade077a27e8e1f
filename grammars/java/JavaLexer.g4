// The tokens of Java 21, after chapter 3 of the Java Language Specification.
lexer grammar JavaLexer;

// Reserved words

ABSTRACT: 'abstract';
ASSERT: 'assert';
BOOLEAN: 'boolean';
BREAK: 'break';
BYTE: 'byte';
CASE: 'case';
CATCH: 'catch';
CHAR: 'char';
CLASS: 'class';
CONST: 'const';
CONTINUE: 'continue';
DEFAULT: 'default';
DO: 'do';
DOUBLE: 'double';
ELSE: 'else';
ENUM: 'enum';
EXTENDS: 'extends';
FALSE: 'false';
FINAL: 'final';
FINALLY: 'finally';
FLOAT: 'float';
FOR: 'for';
GOTO: 'goto';
IF: 'if';
IMPLEMENTS: 'implements';
IMPORT: 'import';
INSTANCEOF: 'instanceof';
INT: 'int';
INTERFACE: 'interface';
LONG: 'long';
NATIVE: 'native';
NEW: 'new';
NULL: 'null';
PACKAGE: 'package';
PRIVATE: 'private';
PROTECTED: 'protected';
PUBLIC: 'public';
RETURN: 'return';
SHORT: 'short';
STATIC: 'static';
STRICTFP: 'strictfp';
SUPER: 'super';
SWITCH: 'switch';
SYNCHRONIZED: 'synchronized';
THIS: 'this';
THROW: 'throw';
THROWS: 'throws';
TRANSIENT: 'transient';
TRUE: 'true';
TRY: 'try';
VOID: 'void';
VOLATILE: 'volatile';
WHILE: 'while';

// Contextual keywords, which the parser also takes as names. `var` needs no token: it parses as a type.

EXPORTS: 'exports';
MODULE: 'module';
NON: 'non';
OPEN: 'open';
OPENS: 'opens';
PERMITS: 'permits';
PROVIDES: 'provides';
RECORD: 'record';
REQUIRES: 'requires';
SEALED: 'sealed';
TO: 'to';
TRANSITIVE: 'transitive';
USES: 'uses';
WHEN: 'when';
WITH: 'with';
YIELD: 'yield';

// Separators

LEFT_PAREN: '(';
RIGHT_PAREN: ')';
LEFT_BRACE: '{';
RIGHT_BRACE: '}';
LEFT_BRACKET: '[';
RIGHT_BRACKET: ']';
SEMICOLON: ';';
COMMA: ',';
DOT: '.';
ELLIPSIS: '...';
AT: '@';
DOUBLE_COLON: '::';

// Operators. `>>` and `>>>` are left to the parser, since they may close nested type arguments.

ASSIGN: '=';
GREATER: '>';
LESS: '<';
NOT: '!';
TILDE: '~';
QUESTION: '?';
COLON: ':';
ARROW: '->';
EQUAL: '==';
GREATER_EQUAL: '>=';
LESS_EQUAL: '<=';
NOT_EQUAL: '!=';
AND: '&&';
OR: '||';
INCREMENT: '++';
DECREMENT: '--';
PLUS: '+';
MINUS: '-';
STAR: '*';
SLASH: '/';
AMPERSAND: '&';
BAR: '|';
CARET: '^';
PERCENT: '%';
LEFT_SHIFT: '<<';
PLUS_ASSIGN: '+=';
MINUS_ASSIGN: '-=';
STAR_ASSIGN: '*=';
SLASH_ASSIGN: '/=';
AMPERSAND_ASSIGN: '&=';
BAR_ASSIGN: '|=';
CARET_ASSIGN: '^=';
PERCENT_ASSIGN: '%=';
LEFT_SHIFT_ASSIGN: '<<=';
RIGHT_SHIFT_ASSIGN: '>>=';
UNSIGNED_SHIFT_ASSIGN: '>>>=';

// Literals

INTEGER_LITERAL
    : ('0' | [1-9] ([0-9_]* [0-9])? | '0' [xX] HexDigits | '0' [0-7_]* [0-7] | '0' [bB] [01] ([01_]* [01])?) [lL]?
    ;

FLOATING_POINT_LITERAL
    : (Digits '.' Digits? | '.' Digits) Exponent? [fFdD]?
    | Digits (Exponent [fFdD]? | [fFdD])
    | '0' [xX] (HexDigits '.'? | HexDigits? '.' HexDigits) [pP] [+\-]? Digits [fFdD]?
    ;

CHARACTER_LITERAL: '\'' (~['\\\r\n] | Escape) '\'';
STRING_LITERAL: '"' (~["\\\r\n] | Escape)* '"';
TEXT_BLOCK: '"""' [ \t\f]* [\r\n] (('"' '"'?)? (~["\\] | Escape | '\\' [\r\n]))* '"""';

IDENTIFIER: NameStart NamePart*;

LINE_COMMENT: '//' ~[\r\n]* -> channel(HIDDEN);
BLOCK_COMMENT: '/*' (~'*' | '*'+ ~[*/])* '*'+ '/' -> channel(HIDDEN);
WHITE_SPACE: [ \t\f\r\n\u001A]+ -> skip;

fragment Digits: [0-9] ([0-9_]* [0-9])?;
fragment Exponent: [eE] [+\-]? Digits;
fragment HexDigit: [0-9a-fA-F];
fragment HexDigits: HexDigit ([0-9a-fA-F_]* HexDigit)?;

// The text is not rewritten before it is read, so a Unicode escape works only in a name, a literal or a comment.
fragment UnicodeEscape: '\\' 'u'+ HexDigit HexDigit HexDigit HexDigit;
fragment Backslash: '\\' ('u'+ '005' [cC])?;
fragment Escape: Backslash ([bstnfr"'] | Backslash | [0-3]? [0-7]? [0-7]) | UnicodeEscape;

fragment NameStart: [\p{L}\p{Nl}\p{Sc}\p{Pc}] | UnicodeEscape;
fragment NamePart: [\p{L}\p{Nl}\p{Sc}\p{Pc}\p{Nd}\p{Mn}\p{Mc}\p{Cf}] | UnicodeEscape;
