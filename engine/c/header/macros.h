
/* Entries of a table of fields: `member` of the struct `type`; each number in its `array`; and
 * `member` of each struct in its `array`. */
#define SAMESTEP_FIELD(type, member, kind)                                                    \
  { sizeof(SamestepField), #member, kind, sizeof(((type *)0)->member), offsetof(type, member), \
    1, sizeof(((type *)0)->member) }
#define SAMESTEP_ARRAY(type, array, kind)                                                     \
  { sizeof(SamestepField), #array "[]", kind, sizeof(((type *)0)->array[0]),                  \
    offsetof(type, array), sizeof(((type *)0)->array) / sizeof(((type *)0)->array[0]),        \
    sizeof(((type *)0)->array[0]) }
#define SAMESTEP_COLUMN(type, array, member, kind)                                            \
  { sizeof(SamestepField), #array "[]." #member, kind, sizeof(((type *)0)->array[0].member),  \
    offsetof(type, array[0].member),                                                          \
    sizeof(((type *)0)->array) / sizeof(((type *)0)->array[0]), sizeof(((type *)0)->array[0]) }
