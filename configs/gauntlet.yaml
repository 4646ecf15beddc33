# Candidates play each bot of the field, but not each other, and nor does the field.
name: gauntlet
format: gauntlet
games: 1000 # for each candidate against each of the field
candidates: [hoarder] # the default is the first bot
bots:
  - name: hoarder
    use: example_bot.py:Hoarder # file.py:Class, package.module:Class, or an entry point
    params: { blank: 20 }
  - better
  - sharp
  - keeper
