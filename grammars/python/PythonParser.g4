// The syntax of Python 3.13, after the Python Language Reference.
//
// It is shaped for SLL prediction with a token or two of lookahead. So nothing is told from an expression before it has
// been read: the target of an assignment is any expression, and `*a` and `a := b` may stand wherever one does. Like the
// order of parameters and arguments, that is left to the compiler to check. Only a line that starts with `match` or
// `with (` needs a longer look.
parser grammar PythonParser;

options { tokenVocab = PythonLexer; }

// A line of simple statements has no rule of its own, so that each statement is a child of its block.
module: (compoundStatement | simpleStatement (';' simpleStatement)* ';'? NEWLINE)* EOF;

block
    : NEWLINE INDENT (compoundStatement | simpleStatement (';' simpleStatement)* ';'? NEWLINE)+ DEDENT
    | simpleStatement (';' simpleStatement)* ';'? NEWLINE
    ;

// Simple statements

simpleStatement
    : expressionStatement | typeAlias | returnStatement | raiseStatement | assertStatement | deleteStatement
    | importStatement | fromStatement | scopeStatement
    | 'pass' | 'break' | 'continue'
    ;

expressionStatement: expressionList (assignment+ | augmentedAssignment | annotation assignment?)? | yieldExpression;
assignment: '=' (expressionList | yieldExpression);

augmentedAssignment
    : ('+=' | '-=' | '*=' | '**=' | '/=' | '//=' | '%=' | '@=' | '&=' | '|=' | '^=' | '<<=' | '>>=')
      (expressionList | yieldExpression)
    ;

annotation: ':' expression;
typeAlias: 'type' name typeParameters? '=' expression;
returnStatement: 'return' expressionList?;
raiseStatement: 'raise' (expression ('from' expression)?)?;
assertStatement: 'assert' expression (',' expression)?;
deleteStatement: 'del' targetList;
scopeStatement: ('global' | 'nonlocal') name (',' name)*;

importStatement: 'import' importedModule (',' importedModule)*;
importedModule: dottedName ('as' name)?;

fromStatement
    : 'from' (('.' | '...')+ dottedName? | dottedName) 'import'
      ('*' | importedName (',' importedName)* | '(' importedName (',' importedName)* ','? ')')
    ;

importedName: name ('as' name)?;
dottedName: name ('.' name)*;

// Compound statements. Decorators are read before it is decided what they decorate.

compoundStatement
    : decorator* (functionDefinition | classDefinition)
    | ifStatement | whileStatement | forStatement | tryStatement | withStatement | matchStatement
    ;

decorator: '@' expression NEWLINE;
classDefinition: 'class' name typeParameters? arguments? ':' block;
functionDefinition: 'async'? 'def' name typeParameters? parameters ('->' expression)? ':' block;
parameters: '(' ((parameter | '*' | '/') (',' (parameter | '*' | '/'))* ','?)? ')';
parameter: ('*' | '**')? name annotation? ('=' expression)?;
typeParameters: '[' typeParameter (',' typeParameter)* ','? ']';
typeParameter: (name annotation? | ('*' | '**') name) ('=' expression)?;

ifStatement: 'if' expression ':' block elifClause* elseClause?;
elifClause: 'elif' expression ':' block;
elseClause: 'else' ':' block;
whileStatement: 'while' expression ':' block elseClause?;
forStatement: 'async'? 'for' targetList 'in' expressionList ':' block elseClause?;
tryStatement: 'try' ':' block (exceptClause+ elseClause? finallyClause? | finallyClause);
exceptClause: 'except' ('*'? expression ('as' name)?)? ':' block;
finallyClause: 'finally' ':' block;
withStatement: 'async'? 'with' ('(' withItem (',' withItem)* ','? ')' | withItem (',' withItem)*) ':' block;
withItem: expression ('as' target)?;

// Not an expression, which would take the `in` of a loop for its own.
targetList: target (',' target)* ','?;
target: '*'? primary;

// Patterns

matchStatement: 'match' expressionList ':' NEWLINE INDENT caseClause+ DEDENT;
caseClause: 'case' pattern (',' pattern)* ','? ('if' expression)? ':' block;
pattern: closedPattern ('|' closedPattern)* ('as' name)? | '*' name;
closedPattern: literalPattern | dottedName patternArguments? | sequencePattern | mappingPattern;
literalPattern: '-'? (INTEGER | FLOAT | IMAGINARY) (('+' | '-') IMAGINARY)? | strings | 'None' | 'True' | 'False';
patternArguments: '(' (patternArgument (',' patternArgument)* ','?)? ')';
patternArgument: (name '=')? pattern;
sequencePattern: '(' (pattern (',' pattern)* ','?)? ')' | '[' (pattern (',' pattern)* ','?)? ']';
mappingPattern: '{' (entryPattern (',' entryPattern)* ','?)? '}';
entryPattern: (literalPattern | dottedName) ':' pattern | '**' name;

// Expressions

expressionList: expression (',' expression)* ','?;
yieldExpression: 'yield' ('from' expression | expressionList)?;

// The conditional is kept out of `operation`, which the `if` of a comprehension may follow.
expression
    : operation ('if' operation 'else' expression)?
    | name ':=' expression
    | '*' expression
    | lambda
    ;

lambda: 'lambda' ((lambdaParameter | '*' | '/') (',' (lambdaParameter | '*' | '/'))* ','?)? ':' expression;
lambdaParameter: ('*' | '**')? name ('=' expression)?;

operation
    : 'await'? primary
    | <assoc = right> operation '**' operation
    | ('+' | '-' | '~') operation
    | operation ('*' | '/' | '//' | '%' | '@') operation
    | operation ('+' | '-') operation
    | operation ('<<' | '>>') operation
    | operation '&' operation
    | operation '^' operation
    | operation '|' operation
    | operation ('<' | '>' | '<=' | '>=' | '==' | '!=' | 'not'? 'in' | 'is' 'not'?) operation
    | 'not' operation
    | operation 'and' operation
    | operation 'or' operation
    ;

primary
    : primary ('.' name | arguments | subscript)
    | name | literal | strings | parenthesized | list | setOrDictionary
    ;

name: NAME | 'match' | 'case' | 'type';
literal: INTEGER | FLOAT | IMAGINARY | 'None' | 'True' | 'False' | '...';

arguments: '(' (argument (comprehension | (',' argument)* ','?))? ')';
argument: (name '=' | '**')? expression;
subscript: '[' slice (',' slice)* ','? ']';
slice: expression (':' expression? (':' expression?)?)? | ':' expression? (':' expression?)?;

parenthesized: '(' (yieldExpression | expression (comprehension | (',' expression)* ','?))? ')';
list: '[' (expression (comprehension | (',' expression)* ','?))? ']';
setOrDictionary: '{' (entry (comprehension | (',' entry)* ','?))? '}';
entry: expression (':' expression)? | '**' operation;
comprehension: forClause (forClause | ifClause)*;
forClause: 'async'? 'for' targetList 'in' operation;
ifClause: 'if' operation;

strings: (STRING | fstring)+;
fstring: FSTRING_START (FSTRING_TEXT | field)* FSTRING_END;
field: '{' (expressionList | yieldExpression) '='? conversion? (':' (FORMAT_TEXT | field)*)? '}';
conversion: '!' NAME;
