"""An external bot for the tests. It takes the highest score, except where `how` says not to."""

import json
import sys
import time


def send(**message):
    print(json.dumps(message), flush=True)


def misbehave(turn):
    if how == "garbage":
        print("thinking...", flush=True)
    elif how == "oversized":
        print("x" * 1_000_000, flush=True)
    elif how == "crashes":
        sys.exit(7)
    elif how == "hangs":
        time.sleep(600)
    elif how == "late":
        time.sleep(turn["time_left"] + 0.3)


for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "hello":
        how, transcript = message["params"].get("how"), message["params"].get("transcript")
        send(type="ready", protocol=1)
    if transcript:
        with open(transcript, "a") as file:
            file.write(line)
    if message["type"] == "game_start":
        print("stderr", message["rack"], file=sys.stderr, flush=True)
    elif message["type"] == "turn":
        turn = message
        if turn["seat"] == 0 and len(turn["history"]) == 2 and not turn["refusal"]:
            misbehave(turn)
        send(type="plays" if how == "all" else "top", id=turn["id"], k=1)
    elif message["type"] == "plays":
        stuck = "-" + turn["rack"] if turn["bag_size"] >= 7 else "-"
        move = message["plays"][0]["move"] if message["plays"] else stuck
        send(type="move", id=turn["id"], move=move, notes={"seen": len(message["plays"])})
        if how == "twice":
            send(type="move", id=turn["id"], move="-")
