# Walled corners and crossings. Entries marked † are this project's choice.
name: lexio

# T word x3, D word x2, t letter x3, d letter x2, x crossing, # wall, * plain start square
board: | # †
  # # . T . . . . . T . # #
  # # D . . . . . . . D # #
  . D . . . t . t . . . D .
  T . . . . . d . . . . . T
  . . . . d . . . d . . . .
  . . t . . x . x . . t . .
  . . . d . . * . . d . . .
  . . t . . x . x . . t . .
  . . . . d . . . d . . . .
  T . . . . . d . . . . . T
  . D . . . t . t . . . D .
  # # D . . . . . . . D # #
  # # . T . . . . . T . # #

# letter: [count, value], as `tiles: derived` gives them for ENABLE †
tiles:
  A: [9, 1]
  B: [2, 4]
  C: [4, 3]
  D: [4, 3]
  E: [12, 1]
  F: [2, 6]
  G: [3, 4]
  H: [2, 4]
  I: [7, 2]
  J: [1, 10]
  K: [1, 6]
  L: [6, 2]
  M: [3, 3]
  N: [5, 2]
  O: [6, 2]
  P: [3, 3]
  Q: [1, 10]
  R: [8, 1]
  S: [5, 2]
  T: [6, 2]
  U: [4, 3]
  V: [1, 9]
  W: [1, 7]
  X: [1, 10]
  Y: [2, 4]
  Z: [1, 10]
blanks: 2

bonus: 30
swap: as_many # a swap needs as many tiles in the bag as are swapped
ending: {after: 2, per_player: true, counting: no_play}
players: [2, 4] # †
