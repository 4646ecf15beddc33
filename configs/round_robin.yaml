# Every bot plays every other. docs/configs.md lists all the keys.
name: round_robin
rules: lexeme # lexeme, lexio, classic, or the path of a rule file
lexicon: enable # or the path of a word list
seed: 1 # the same seed gives the same games
format: round_robin
games: 2000 # for each pair of bots: 1,000 deals, each played from both seats
move_time: 10 # seconds, or null for no limit
bots:
  - basic
  - better
  - sharp
