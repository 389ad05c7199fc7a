// The parser's state, shared by parse.c (declarations and statements) and expression.c.
//
// There is no syntax tree: parsing builds the graph directly, and a call parses the function's body
// again with its parameters bound. After the first error every token reads as the end, so each rule
// returns at once, with node 0 for any value.
#pragma once

#include "formula/builder.h"
#include "formula/lex.h"

enum { MAX_PARAMETERS = 64, MAX_ARRAY_LENGTH = 64 };

typedef enum { TYPE_FLOAT, TYPE_BOOL, TYPE_VOID } Type;

typedef struct {
    const Token *name;
    Type type;
    bool out;
    int length; // of an array, or 0
} Parameter;

typedef struct {
    const Token *name, *body;
    Type type;
    Parameter parameters[MAX_PARAMETERS];
    int parameter_count;
} Function;

enum { UNSET = -1 };

typedef struct {
    Type type;
    bool constant;
    int length;  // of an array, or 0
    int nodes[]; // each element's value now, or UNSET
} Variable;

typedef struct {
    const Token *token, *end;
    GError *error;
    Builder *builder;
    GHashTable *functions, *globals, *locals; // by interned name; no locals outside a function
    GArray *coefficients;
    GPtrArray *textures;
    int nesting, call_depth;
    long tokens_read;
} Parser;

// parser.c: tokens and names.
void parser_fail(Parser *p, const Token *at, const char *format, ...) G_GNUC_PRINTF(3, 4);
const Token *parser_next(Parser *p);
bool parser_at(const Parser *p, const char *text);
bool parser_accept(Parser *p, const char *text);
void parser_expect(Parser *p, const char *text);
int parser_whole_number(Parser *p, int least, int most);
GHashTable *parser_scope_new(void);
// Adds a variable to the innermost scope, unset.
Variable *parser_declare(Parser *p, const Token *name, Type type, int length);
// NULL, after an error, if there is none.
Variable *parser_variable(Parser *p, const Token *name);
// Reads `name` or `name[index]` and gives its place, or NULL after an error.
int *parser_element(Parser *p, Variable **variable);
void parser_fail_unknown(Parser *p, const Token *name, const char *what, GPtrArray *known);
// The index of the texture with this name, or -1.
int parser_texture(const Parser *p, const Token *name);
// The built-in function with this name, or OP_COUNT.
Op parser_builtin(const char *name);

// expression.c.
int parse_expression(Parser *p, Type type);
// The result of a call, which may be void only as a statement.
int parse_call(Parser *p, bool is_statement);

// parse.c: runs a function's body with `scope` as its locals, and gives the returned node.
int parse_body(Parser *p, const Function *function, GHashTable *scope);
