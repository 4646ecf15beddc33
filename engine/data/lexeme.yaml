# A compact game for two. Entries marked † are this project's choice.
name: lexeme

# T word x3, D word x2, t letter x3, d letter x2, x crossing, # wall, * plain start square
board: | # †
  . . T . . d . d . . T . .
  . . . D . . t . . D . . .
  T . d . . . . . . . d . T
  . t . . . . d . . . . D .
  . . . . D . . . t . . . .
  d . . . . d . d . . . . d
  . t . d . . * . . d . t .
  d . . . . d . d . . . . d
  . . . . t . . . D . . . .
  . D . . . . d . . . . t .
  T . d . . . . . . . d . T
  . . . D . . t . . D . . .
  . . T . . d . d . . T . .

# letter: [count, value], as `tiles: derived` gives them for ENABLE †
tiles:
  A: [8, 1]
  B: [2, 4]
  C: [3, 3]
  D: [4, 3]
  E: [11, 1]
  F: [2, 6]
  G: [3, 4]
  H: [2, 4]
  I: [7, 2]
  J: [1, 10]
  K: [1, 6]
  L: [5, 2]
  M: [3, 3]
  N: [5, 2]
  O: [6, 2]
  P: [3, 3]
  Q: [1, 10]
  R: [7, 1]
  S: [5, 2]
  T: [5, 2]
  U: [4, 3]
  V: [1, 9]
  W: [1, 7]
  X: [1, 10]
  Y: [2, 4]
  Z: [1, 10]
blanks: 2

bonus: 50 # †
swap: full_rack # a swap needs 7 tiles in the bag
ending: {after: 6, per_player: false, counting: scoreless}
players: 2
