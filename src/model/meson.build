sources += files(
  'family.c',
  'fit_files.c',
  'lock.c',
  'model.c',
  'occlusion.c',
  'recipe.c',
  'row.c',
  'stance.c',
)
