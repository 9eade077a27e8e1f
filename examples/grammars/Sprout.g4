// Sprout, a toy language of functions, made up to show a grammar of one's own.
grammar Sprout;

program: function* EOF;
function: 'pub'? 'fn' NAME '(' (parameter (',' parameter)*)? ')' ('->' type)? block;
parameter: NAME ':' type;
type: NAME | '[' type ']';
block: '{' statement* '}';

statement
    : 'let'? NAME '=' expression ';'
    | 'if' expression block ('else' block)?
    | 'while' expression block
    | 'return' expression ';'
    | call ';'
    ;

expression
    : (NUMBER | STRING | NAME | call | '(' expression ')')
    | expression '[' expression ']'
    | expression ('*' | '/' | '%') expression
    | expression ('+' | '-') expression
    | expression ('<' | '>' | '==' | '!=') expression
    ;

call: NAME '(' (expression (',' expression)*)? ')';

NAME: [\p{L}_] [\p{L}0-9_]*;
NUMBER: [0-9]+;
STRING: '"' ~["\n]* '"';
COMMENT: '#' ~[\n]* -> channel(HIDDEN);
SPACE: [ \t\r\n]+ -> channel(HIDDEN);
