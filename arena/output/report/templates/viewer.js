"use strict";
// A run's text reaches the page through textContent alone, so it is never read as markup.

const byId = (id) => document.getElementById(id);

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

function startLegend(chart) {
  const buttons = [...chart.querySelectorAll(".legend button")];
  const light = (hovered) => {
    const lit = buttons.filter((b) => b === hovered || b.getAttribute("aria-pressed") === "true");
    for (const line of chart.querySelectorAll("g")) {
      const chosen = lit.some((button) => button.dataset.side === line.dataset.side);
      line.classList.toggle("dim", lit.length > 0 && !chosen);
    }
  };
  for (const button of buttons) {
    button.onpointerenter = () => light(button);
    button.onpointerleave = () => light(null);
    button.onclick = () => {
      button.setAttribute("aria-pressed", button.getAttribute("aria-pressed") !== "true");
      light(null);
    };
  }
}

function startViewer({ values, faces, games, picks }) {
  const viewer = byId("viewer");
  const squares = [...viewer.querySelectorAll(".board > div")];
  // Step 0 is the deal, step n shows turn n - 1, and the last step shows the result.
  let pick, game, step, last;

  const split = (tiles) => tiles.match(/\[[^\]]+\]|./gu) ?? [];
  const onRack = (letter) => (letter in values ? letter : "?");

  function tile(letter, fresh) {
    const blank = onRack(letter) === "?";
    const face = (faces[letter] ?? letter).replace(/[[\]]/g, "");
    const made = element("span", `tile${blank ? " blank" : ""}${fresh ? " fresh" : ""}`, face);
    made.style.setProperty("--letters", [...face].length);
    made.dataset.value = blank ? "" : values[letter];
    return made;
  }

  function drawBoard(made, current) {
    for (const square of squares) square.replaceChildren();
    for (const move of made) {
      if (move.withdrawn && move !== current) continue;
      for (const [at, letter] of move.placed) {
        squares[at].append(tile(letter, move === current));
        squares[at].lastChild.classList.toggle("withdrawn", Boolean(move.withdrawn));
      }
    }
  }

  function drawSeat(name, seat, made, current) {
    const moving = current?.seat === seat;
    const next = game.moves.slice(Math.max(step - 1, 0)).find((move) => move.seat === seat);
    let used = [];
    if (moving && current.placed.length) {
      used = current.placed.map(([, letter]) => onRack(letter));
    } else if (moving) {
      used = split(current.move.slice(1));
    }
    const rack = split(next ? next.rack : game.racks[seat]).map((letter) => {
      const at = used.indexOf(letter);
      if (at >= 0) used.splice(at, 1);
      return tile(letter, at >= 0);
    });
    const own = made.filter((move) => move.seat === seat);
    const points = own.at(-1)?.total ?? game.start.scores[seat];
    const change = step === last ? game.adjustments[seat] : 0;
    return element(
      "div",
      moving ? "seat moving" : "seat",
      element("span", "name", name),
      element("span", "rack", ...rack),
      element("small", "", change ? `${change > 0 ? "+" : ""}${change}` : ""),
      element("strong", "", step === last ? game.scores[seat] : points),
    );
  }

  function describe(move) {
    const start = `Turn ${step - 1}: ${game.names[move.seat]}`;
    const time = move.time && ` (${move.time.replace(" ", "\u00a0")})`;
    if (move.move === "-") return `${start} passes${time}.`;
    if (move.withdrawn) return `${start} plays ${move.words.join(", ")}, which is challenged off.`;
    if (!move.placed.length) return `${start} swaps ${move.move.slice(1)}${time}.`;
    return `${start} plays ${move.words.join(", ")} for ${move.score}${time}.`;
  }

  const drew = (move) => (move.luck ? ` Draws ${move.drawn}, with a luck of ${move.luck}.` : "");

  // Each seat knows other tiles, so one line through all their estimates would zigzag.
  function drawChances() {
    const chances = byId("chances");
    const x = (at) => (100 * at) / last;
    const moves = game.moves.map((move, turn) => ({ ...move, at: turn + 1 }));
    chances.hidden = !moves.some((move) => "win" in move);
    byId("quick").hidden = game.budget === Number(chances.dataset.budget);
    chances.querySelectorAll("g").forEach((group, seat) => {
      // The line breaks at a move with no grade. A point is given twice, to draw as a dot if alone.
      const stretches = [[]];
      for (const { at, win } of moves.filter((move) => move.seat === seat)) {
        if (win === undefined) stretches.push([]);
        else stretches.at(-1).push(`${x(at)},${100 - 100 * win}`);
      }
      const lines = stretches.map((points) => {
        const line = group.firstChild.cloneNode();
        line.setAttribute("points", (points.length === 1 ? [points, points] : points).join(" "));
        return line;
      });
      group.replaceChildren(...lines);
    });
    const keys = game.names.map((name, seat) => {
      const win = moves.findLast((move) => move.seat === seat && move.at <= step)?.win;
      const now = win === undefined ? "" : ` ${Math.round(100 * win)}%`;
      return element("span", "", element("i", "dot"), name + now);
    });
    chances.querySelector(".legend").replaceChildren(...keys);
    chances.querySelector(".mean").setAttribute("d", `M${x(step)},0V100`);
  }

  function drawBetter(made, better, wiser) {
    const [text, button] = byId("better").children;
    byId("better").hidden = !better;
    viewer.classList.toggle("wiser", wiser);
    if (!better) return;
    const named = better.best === "-" ? "A pass" : better.best;
    text.textContent = `${named} is ${Math.round(better.loss)} points better (${better.kind}).`;
    button.hidden = !better.placed.length;
    button.setAttribute("aria-pressed", wiser);
    button.onclick = () => show(step, !wiser);
    if (wiser) drawBoard([game.start, ...made.slice(0, -1), better], better);
  }

  function show(wanted, wiser = false) {
    if (game.problem) return;
    step = Math.min(Math.max(wanted, 0), last);
    const made = game.moves.slice(0, step);
    const current = game.moves[step - 1];
    drawBoard([game.start, ...made], current);
    drawBetter(made, current?.better, wiser);
    drawChances();
    const shown = wiser ? { ...current, placed: current.better.placed } : current;
    byId("seats").replaceChildren(...game.names.map((n, seat) => drawSeat(n, seat, made, shown)));
    byId("event").textContent = current ? describe(current) + drew(current) : step ? game.outcome : "The deal.";
    byId("fault").textContent = step === last ? game.reason : (current?.fault ?? "");
    byId("notes").textContent = current?.notes ?? "";
    byId("command").textContent = pick.command + (current ? ` --turn ${step - 1}` : "");
    byId("step").value = step;
    const turns = byId("turns");
    [...turns.children].forEach((row, turn) => row.classList.toggle("now", turn === step - 1));
    const row = turns.children[Math.min(Math.max(step - 1, 0), last - 2)];
    if (row) turns.scrollTop = row.offsetTop - (turns.clientHeight - row.offsetHeight) / 2;
  }

  function turnRow(move, turn) {
    const cells = [turn, game.names[move.seat], move.move, `+${move.score}`];
    const spans = cells.map((text) => element("span", "", text));
    const row = element("div", move.fault ? "faulty" : move.withdrawn ? "withdrawn" : "", ...spans);
    row.onclick = () => show(turn + 1);
    return row;
  }

  const rememberGame = () => history.replaceState({ title: byId("pick").value }, "");

  function open(number) {
    byId("pick").selectedIndex = (number + picks.length) % picks.length;
    pick = picks[byId("pick").selectedIndex];
    game = games[pick.game];
    rememberGame();
    if (game.problem) {
      drawBoard([]);
      byId("chances").hidden = byId("better").hidden = true;
      for (const id of ["seats", "turns", "fault", "notes"]) byId(id).replaceChildren();
      byId("event").textContent = game.problem;
      byId("command").textContent = pick.command;
      return;
    }
    byId("step").max = last = game.moves.length + 1;
    byId("turns").replaceChildren(...game.moves.map(turnRow));
    show(pick.step);
  }

  const keys = {
    ArrowLeft: (byId("back").onclick = () => show(step - 1)),
    ArrowRight: (byId("forward").onclick = () => show(step + 1)),
    Home: (byId("first").onclick = () => show(0)),
    End: (byId("last").onclick = () => show(last)),
    p: () => open(byId("pick").selectedIndex - 1),
    n: () => open(byId("pick").selectedIndex + 1),
  };
  document.addEventListener("keydown", (event) => {
    const action = keys[event.key] ?? keys[event.key.toLowerCase()];
    if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
    // Elsewhere on the page these keys scroll.
    const box = viewer.getBoundingClientRect();
    const away = box.bottom < 0 || box.top > window.innerHeight;
    if (away && (event.target.closest(".scroll") || ["Home", "End"].includes(event.key))) return;
    event.preventDefault();
    action();
  });
  byId("step").oninput = (event) => show(Number(event.target.value));
  byId("pick").onchange = (event) => open(event.target.selectedIndex);
  for (const link of document.querySelectorAll("a[data-pick]")) {
    link.onclick = () => open(Number(link.dataset.pick));
  }
  // A link within the page starts a new entry in the history, which has no state.
  window.addEventListener("hashchange", rememberGame);
  viewer.hidden = false;
  // After Back or a reload, the game that was chosen opens again.
  const titles = [...byId("pick").options].map((option) => option.value);
  open(Math.max(titles.indexOf(history.state?.title), 0));
}

const hints = new ResizeObserver((changes) => {
  for (const { target: box } of changes) {
    requestAnimationFrame(() => box.classList.toggle("wide", box.scrollWidth > box.clientWidth));
  }
});
document.querySelectorAll(".scroll").forEach((box) => hints.observe(box));

document.querySelectorAll(".chart").forEach(startLegend);
if (byId("viewer")) startViewer(JSON.parse(byId("viewer-data").textContent));
