# A variant of your own: a short game on a wide board with a wall in the way.
#
#   arena rules configs/example_rules.yaml                  draws it
#   arena selfcheck --rules configs/example_rules.yaml      checks the engine on it
#   arena run configs/round_robin.yaml --rules configs/example_rules.yaml
#
# docs/rules.md describes every key.
name: harbour

# Keys that are left out come from this rule set, or from a file of yours.
# Without `extends`, give `board` and `tiles`.
extends: lexeme

# Up to 21 by 21. T word x3, D word x2, t letter x3, d letter x2, x crossing, # wall, * start.
board: |
  T . . d . . . # . . . d . . T
  . . D . . t . # . t . . D . .
  . t . . . . . . . . . . . t .
  . . . d . . x . x . . d . . .
  D . . . . d . * . d . . . . D
  . . . d . . x . x . . d . . .
  . t . . . . . . . . . . . t .
  . . D . . t . . . t . . D . .
  # # . . T . . d . . T . . # #

# Work the tiles out from the word list, or list them all with lines like `A: [9, 1]`.
tiles: derived
letters: 66
blanks: 2

bonus: 35 # for placing seven tiles; or by the tiles placed, as {6: 20, 7: 50}
swap: as_many # a swap needs as many tiles in the bag as are swapped; or full_rack, for seven
ending: {after: 2, per_player: true, counting: no_play} # or counting: scoreless
players: [2, 3]
