# One bot in every seat, each deal once. It describes the game rather than the bot:
# compare variants with --rules, or read the games back with run.positions() to train a model.
name: self_play
format: self_play
games: 5000
bots: [sharp]
