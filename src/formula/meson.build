sources += files(
  'builder.c',
  'cost.c',
  'evaluate.c',
  'expression.c',
  'formula.c',
  'graph.c',
  'lex.c',
  'op.c',
  'parse.c',
  'parser.c',
  'source.c',
  'split.c',
)
