# `arena test` plays this config the first time, and that is v1 of its first bot.
# After each edit to my_bot.py, it plays the new version against the best so far.
name: my_bot
rules: lexeme # lexeme, lexio, classic, or the path of a rule file
seed: 1 # the same seed gives the same games
format: gauntlet # the first bot plays each of the others; round_robin has all play all
games: 1000 # against each opponent
move_time: 10 # seconds, or null for no limit
# sprt: { elo0: 0, elo1: 10 } # the gain that `arena test` looks for: a wider one ends sooner
backend: local # starts at once; ray (the default) can also spread over a cluster
bots:
  - name: mine
    use: my_bot.py:MyBot # relative to this file
    params: { thrift: 1.0 } # passed to __init__
  - sharp
  - better
