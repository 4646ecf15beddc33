# Other people's bots, each confined. It needs bubblewrap. See docs/contests.md.
name: contest
rules: classic
contest: true
format: adaptive
games: 4000 # in all
move_time: 1
anchors: { sharp: 1500 }
bots: ["entries/*.py", sharp, keeper]
