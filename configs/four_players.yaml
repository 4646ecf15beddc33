# Tables of four. Each deal is played from every seat, and ratings come from who finished ahead.
name: four_players
rules: lexio
players: 4
games: 1000 # for each set of four bots
bots: [basic, better, sharp, keeper]
