# A long run that also tests the engine: a share of positions goes to both move generators,
# and the run fails with the position if they ever disagree.
name: load_test
rules: classic
games: 100000
check: 0.01
bots: [sharp, better]
