# Rank a large field with few games, by pairing the bots that are hardest to tell apart.
format: adaptive
games: 10000 # in all
anchors: {sharp: 1500}
bots:
  - keeper
  - sharp
  - random
  - {name: "top{top}", use: better, sweep: {top: [1.1, 1.5, 2, 2.5, 3, 4, 6, 8, 14, 30]}}
