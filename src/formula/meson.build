sources += files('builder.c', 'builtin.c', 'call.c', 'cost.c', 'evaluate.c', 'expression.c',
                 'formula.c', 'graph.c', 'lex.c', 'library.c', 'lower.c', 'lowering.c', 'machine.c',
                 'naming.c',
  'op.c', 'parse.c', 'parser.c', 'pool.c', 'routine.c', 'source.c', 'split.c', 'statement.c',
                 'syntax.c', 'texture.c', 'type.c', 'typing.c', )
