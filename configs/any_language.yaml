# A bot in any language runs as a child process that speaks JSON lines. This one needs Node.js.
name: any_language
games: 200
bots:
  - { name: js, command: [node, example_bot.js], files: [example_bot.js] }
  - better
