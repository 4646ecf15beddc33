# Tuning: one entry becomes a bot for each combination of params, and all play the same deals.
# The best of many looks better than it is, so confirm it with --seed 2.
name: sweep
format: gauntlet
games: 1000
bots:
  - name: "blank{blank}-s{s}"
    use: example_bot.py:Hoarder
    sweep: { blank: [0, 15, 30], s: [0, 6] }
  - sharp
