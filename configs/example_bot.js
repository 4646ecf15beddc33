// An example bot in another language: it asks for the best play and makes it.
// docs/protocol.md describes the messages. Print to stderr, since stdout is for the arena.
const send = (message) => console.log(JSON.stringify(message));
let turn;

require("readline")
  .createInterface({ input: process.stdin })
  .on("line", (line) => {
    const message = JSON.parse(line);
    if (message.type === "hello") {
      send({ type: "ready", protocol: 1 });
    } else if (message.type === "turn") {
      turn = message;
      send({ type: "top", id: turn.id, k: 1 });
    } else if (message.type === "plays") {
      const stuck = turn.bag_size >= 7 ? "-" + turn.rack : "-";
      send({ type: "move", id: turn.id, move: message.plays[0]?.move ?? stuck });
    }
  });
