# Is the first bot better than the second? The test stops as soon as it can tell.
# In CI: arena run configs/sprt.yaml --require H1 --max-faults 0
name: sprt
format: sprt
games: 40000 # the cap
sprt:
  elo0: 0 # H0: the first bot is no better
  elo1: 10 # H1: it is 10 Elo better. Halving the gap takes four times the games.
  alpha: 0.05 # the chance of accepting H1 when H0 holds
  beta: 0.05 # and the other way round
bots:
  - { name: hoarder, use: "example_bot.py:Hoarder" }
  - sharp
