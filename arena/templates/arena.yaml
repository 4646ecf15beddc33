# Play with: arena run arena.yaml
name: my_bot
rules: lexeme # lexeme, lexio, classic, or the path of a rule file
seed: 1 # the same seed gives the same games
format: gauntlet # the first bot plays each of the others; round_robin has all play all
games: 1000 # against each opponent
move_time: 10 # seconds, or null for no limit
backend: local # starts at once; ray (the default) can also spread over a cluster
bots:
  - name: mine
    use: my_bot.py:MyBot # relative to this file
    params: { thrift: 1.0 } # passed to __init__
  - sharp
  - better

# To ask "is mine better than sharp?" with as few games as it takes,
# set `format: sprt`, and remove `games` and the last bot.
