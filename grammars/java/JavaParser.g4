// The syntax of Java 21, after the Java Language Specification, without preview features.
//
// It is shaped for SLL prediction, which does not know who called a rule and so weighs every token that may follow the
// rule anywhere. One careless follower makes a common decision read to the end of the statement, so a few rules are
// near copies of others; each says which token it keeps away. Checks that need no grammar, such as which modifiers
// suit a declaration, are left to the compiler.
parser grammar JavaParser;

options { tokenVocab = JavaLexer; }

// Files and modules

compilationUnit
    : packageDeclaration? (importDeclaration | ';')* (moduleDeclaration | typeDeclaration (typeDeclaration | ';')*)? EOF
    ;

packageDeclaration: annotation* 'package' qualifiedName ';';
importDeclaration: 'import' 'static'? qualifiedName ('.' '*')? ';';
moduleDeclaration: annotation* 'open'? 'module' qualifiedName '{' moduleDirective* '}';

moduleDirective
    : 'requires' ('transitive' | 'static')* qualifiedName ';'
    | ('exports' | 'opens') qualifiedName ('to' qualifiedName (',' qualifiedName)*)? ';'
    | 'uses' qualifiedName ';'
    | 'provides' qualifiedName 'with' qualifiedName (',' qualifiedName)* ';'
    ;

// Classes and interfaces. Modifiers are read before it is decided what they modify.

typeDeclaration
    : modifier* (classDeclaration | interfaceDeclaration | enumDeclaration | recordDeclaration | annotationDeclaration)
    ;

modifier
    : annotation
    | 'public' | 'protected' | 'private' | 'abstract' | 'static' | 'final' | 'sealed' | 'strictfp' | 'default'
    | 'synchronized' | 'native' | 'transient' | 'volatile'
    | nonSealed
    ;

// As one token it would swallow the start of `non-sealedCount`. treemill joins the three into a leaf.
nonSealed: 'non' '-' 'sealed';

classDeclaration: 'class' identifier typeParameters? superclass? superinterfaces? permittedTypes? classBody;
interfaceDeclaration: 'interface' identifier typeParameters? extendedInterfaces? permittedTypes? classBody;
enumDeclaration: 'enum' identifier superinterfaces? enumBody;
recordDeclaration: 'record' identifier typeParameters? recordHeader superinterfaces? classBody;
annotationDeclaration: '@' 'interface' identifier classBody;

superclass: 'extends' annotation* classType;
superinterfaces: 'implements' typeList;
extendedInterfaces: 'extends' typeList;
permittedTypes: 'permits' typeList;
typeList: annotation* classType (',' annotation* classType)*;

recordHeader: '(' (recordComponent (',' recordComponent)*)? ')';
recordComponent: annotation* type (annotation* '...')? identifier;

classBody: '{' (memberDeclaration | initializer | ';')* '}';
enumBody: '{' (enumConstant (',' enumConstant)*)? ','? (';' (memberDeclaration | initializer | ';')*)? '}';
enumConstant: annotation* identifier arguments? classBody?;
initializer: 'static'? block;

memberDeclaration
    : modifier* (
        methodDeclaration
        | fieldDeclaration
        | constructorDeclaration
        | compactConstructorDeclaration
        | classDeclaration
        | interfaceDeclaration
        | enumDeclaration
        | recordDeclaration
        | annotationDeclaration
    )
    ;

methodDeclaration
    : (typeParameters annotation*)? (type | 'void') identifier formalParameters dimensions? thrownTypes?
      (block | defaultValue? ';')
    ;

constructorDeclaration: typeParameters? typeIdentifier formalParameters thrownTypes? block;
compactConstructorDeclaration: typeIdentifier block;
fieldDeclaration: type variableDeclarator (',' variableDeclarator)* ';';
thrownTypes: 'throws' typeList;
defaultValue: 'default' elementValue;

formalParameters: '(' ((receiverParameter | formalParameter) (',' formalParameter)*)? ')';
receiverParameter: annotation* type (identifier '.')? 'this';
formalParameter: variableModifier* type (annotation* '...')? identifier dimensions?;
variableModifier: 'final' | annotation;

variableDeclarator: identifier dimensions? ('=' (expression | arrayInitializer))?;
arrayInitializer: '{' ((expression | arrayInitializer) (',' (expression | arrayInitializer))*)? ','? '}';

// Annotations

annotation: '@' qualifiedName ('(' (elementValuePair (',' elementValuePair)* | elementValue)? ')')?;
elementValuePair: identifier '=' elementValue;
elementValue: conditionalExpression | annotation | elementValueArray;
elementValueArray: '{' (elementValue (',' elementValue)*)? ','? '}';

// Types. Annotations before a type belong to the rule around it, where they may also be modifiers.

type: (primitiveType | classType) dimensions?;
primitiveType: 'boolean' | 'byte' | 'short' | 'int' | 'long' | 'char' | 'float' | 'double';

classType
    : (typeIdentifier | restrictedIdentifier '.' identifier) typeArguments? ('.' annotation* identifier typeArguments?)*
    ;

dimensions: (annotation* '[' ']')+;
typeArguments: '<' typeArgument (',' typeArgument)* '>';
typeArgument: annotation* (type | wildcard);
wildcard: '?' (('extends' | 'super') annotation* type)?;
typeParameters: '<' typeParameter (',' typeParameter)* '>';
typeParameter: annotation* identifier ('extends' annotation* classType ('&' annotation* classType)*)?;

// Statements

block: '{' (localDeclaration | statement)* '}';

localDeclaration
    : localModifier* (
        localVariableDeclaration ';'
        | classDeclaration
        | interfaceDeclaration
        | enumDeclaration
        | recordDeclaration
    )
    ;

localModifier: annotation | 'final' | 'abstract' | 'static' | 'strictfp';
localVariableDeclaration: type variableDeclarator (',' variableDeclarator)*;

statement
    : block
    | ifStatement
    | forStatement
    | whileStatement
    | doStatement
    | switchStatement
    | tryStatement
    | synchronizedStatement
    | returnStatement
    | throwStatement
    | breakStatement
    | continueStatement
    | yieldStatement
    | assertStatement
    | labeledStatement
    | constructorCall ';'
    | statementExpression ';'
    | ';'
    ;

ifStatement: 'if' '(' expression ')' statement ('else' statement)?;
forStatement: 'for' '(' (forEachControl | forControl) ')' statement;
forEachControl: variableModifier* type identifier dimensions? ':' expression;
forControl: (variableModifier* localVariableDeclaration | statementExpressions)? ';' expression? ';' statementExpressions?;
whileStatement: 'while' '(' expression ')' statement;
doStatement: 'do' statement 'while' '(' expression ')' ';';
synchronizedStatement: 'synchronized' '(' expression ')' block;
returnStatement: 'return' expression? ';';
throwStatement: 'throw' expression ';';
breakStatement: 'break' identifier? ';';
continueStatement: 'continue' identifier? ';';
yieldStatement: 'yield' expression ';';
assertStatement: 'assert' expression (':' expression)? ';';
labeledStatement: identifier ':' statement;

tryStatement: 'try' (resources block catchClause* finallyClause? | block (catchClause+ finallyClause? | finallyClause));
resources: '(' resource (';' resource)* ';'? ')';
resource: variableModifier* type identifier '=' expression | primary;
catchClause: 'catch' '(' variableModifier* classType ('|' annotation* classType)* identifier ')' block;
finallyClause: 'finally' block;

switchStatement: 'switch' '(' expression ')' switchBlock;
switchBlock: '{' switchCase* '}';
switchCase: switchLabel ('->' (expression ';' | block | throwStatement) | ':' (localDeclaration | statement)*);

switchLabel
    : 'case' (pattern (',' pattern)* guard? | conditionalExpression (',' conditionalExpression)* (',' 'default')?)
    | 'default'
    ;

guard: 'when' conditionalExpression;

// No binary operator can come first, so `List<T> list` is a declaration as soon as its `>` is passed.
statementExpression: primary (assignmentOperator expression)? | ('++' | '--') primary;
statementExpressions: statementExpression (',' statementExpression)*;

// Patterns

pattern: variableModifier* type (identifier | '(' (pattern (',' pattern)*)? ')');

// Expressions, from the tightest operator to the loosest

expression
    : (primary | signExpression | complementExpression | castExpression | switchExpression | lambda | lambdaCast)
    | expression ('*' | '/' | '%') expression
    | expression ('+' | '-') expression
    | expression ('<<' | rightShift) expression
    | expression ('<' | '>' | '<=' | '>=') expression
    | expression 'instanceof' (pattern | testedType)
    | expression ('==' | '!=') expression
    | expression '&' expression
    | expression '^' expression
    | expression '|' expression
    | expression '&&' expression
    | expression '||' expression
    | <assoc = right> expression '?' expression ':' expression
    | <assoc = right> expression assignmentOperator expression
    ;

// An expression with no lambda or assignment at its top. It keeps the `->` of a case from following `expression`,
// where it would make every lambda look like a case until its body ends.
conditionalExpression
    : (primary | signExpression | complementExpression | castExpression | switchExpression)
    | conditionalExpression ('*' | '/' | '%') conditionalExpression
    | conditionalExpression ('+' | '-') conditionalExpression
    | conditionalExpression ('<<' | rightShift) conditionalExpression
    | conditionalExpression ('<' | '>' | '<=' | '>=') conditionalExpression
    | conditionalExpression 'instanceof' (pattern | testedType)
    | conditionalExpression ('==' | '!=') conditionalExpression
    | conditionalExpression '&' conditionalExpression
    | conditionalExpression '^' conditionalExpression
    | conditionalExpression '|' conditionalExpression
    | conditionalExpression '&&' conditionalExpression
    | conditionalExpression '||' conditionalExpression
    | <assoc = right> conditionalExpression '?' expression ':' conditionalExpression
    ;

// treemill joins the tokens into a leaf, and refuses them if they do not touch.
rightShift: '>' '>' '>'?;
assignmentOperator: '=' | '+=' | '-=' | '*=' | '/=' | '%=' | '&=' | '|=' | '^=' | '<<=' | '>>=' | '>>>=';

// The type after `instanceof`. It keeps the operator `<` from following `type`.
testedType
    : annotation* (primitiveType | identifier typeArguments? ('.' annotation* identifier typeArguments?)*) dimensions?
    ;

signExpression
    : ('+' | '-' | '++' | '--') (primary | signExpression | complementExpression | castExpression | switchExpression)
    ;

complementExpression: ('!' | '~') (primary | signExpression | complementExpression | castExpression | switchExpression);

// Only a cast to a primitive type takes a sign: `(a) - b` is a subtraction.
castExpression
    : '(' annotation* primitiveType ')' (primary | signExpression | complementExpression | castExpression | switchExpression)
    | '(' castType ')' (primary | complementExpression | castExpression | switchExpression)
    ;

castType: annotation* (primitiveType dimensions | classType (dimensions | ('&' annotation* classType)+)?);
lambdaCast: '(' castType ')' (lambda | lambdaCast);
lambda: (identifier | lambdaParameters) '->' (expression | block);
lambdaParameters: '(' (identifier (',' identifier)* | formalParameter (',' formalParameter)*)? ')';
switchExpression: 'switch' '(' expression ')' switchBlock;

primary
    : (
        literal
        | identifier
        | methodCall
        | 'this'
        | 'super'
        | '(' expression ')'
        | objectCreation
        | arrayCreation
        | classLiteral
        | compoundType methodReference
    )
    | primary (
        '.' (identifier | methodCall | 'this' | 'super' | objectCreation | constructorCall | typeArguments methodCall)
        | '[' expression ']'
        | methodReference
        | '++'
        | '--'
    )
    ;

methodCall: identifier arguments;
constructorCall: typeArguments? ('this' | 'super') arguments;
arguments: '(' (expression (',' expression)*)? ')';
methodReference: '::' typeArguments? (identifier | 'new');
classLiteral: (qualifiedName dimensions? | primitiveType dimensions? | 'void') '.' 'class';

// A type before `::` that cannot be read as a variable or a field.
compoundType
    : qualifiedName (typeArguments ('.' identifier typeArguments?)* dimensions? | dimensions)
    | primitiveType dimensions
    ;

objectCreation: 'new' typeArguments? annotation* classType diamond? arguments classBody?;
diamond: '<' '>';

arrayCreation
    : 'new' annotation* (primitiveType | classType) (dimensions arrayInitializer | dimensionSize+ dimensions?)
    ;

dimensionSize: annotation* '[' expression ']';

literal
    : INTEGER_LITERAL | FLOATING_POINT_LITERAL | CHARACTER_LITERAL | STRING_LITERAL | TEXT_BLOCK
    | 'true' | 'false' | 'null'
    ;

// Names

qualifiedName: identifier ('.' identifier)*;

identifier
    : IDENTIFIER
    | 'exports' | 'module' | 'non' | 'open' | 'opens' | 'provides' | 'requires' | 'to' | 'transitive' | 'uses' | 'when'
    | 'with' | 'permits' | 'record' | 'sealed' | 'yield'
    ;

typeIdentifier
    : IDENTIFIER
    | 'exports' | 'module' | 'non' | 'open' | 'opens' | 'provides' | 'requires' | 'to' | 'transitive' | 'uses' | 'when'
    | 'with'
    ;

// These may name a package, but not a type.
restrictedIdentifier: 'permits' | 'record' | 'sealed' | 'yield';
