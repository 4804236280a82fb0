// Plays a round back. The page holds all of it, and each part says between which moves it is on show.
(() => {
  const SECONDS_A_MOVE = 1.4;
  const board = document.querySelector(".board");
  const controls = document.querySelector(".controls");
  const [slider, play, speed, open] = ["[type=range]", "[data-play]", "select", "[type=checkbox]"].map((one) => controls.querySelector(one));
  const hands = [...board.querySelectorAll(".hand")];
  const length = Number(board.dataset.length);
  const address = new URL(location.href);
  let move = Number(board.dataset.move);
  let timer = null;

  function show(wanted) {
    move = Math.min(Math.max(wanted, 0), length);
    for (const part of board.querySelectorAll("[data-from]")) {
      part.classList.toggle("gone", move < part.dataset.from || move >= part.dataset.until);
      if (part.matches("g")) part.classList.toggle("last", move == part.dataset.from);
    }
    hands.forEach((hand, seat) => hand.classList.toggle("to-move", move < length && (board.dataset.opener - 1 + move) % hands.length === seat));
    board.classList.toggle("face-down", !open.checked);
    slider.value = move;
    play.textContent = timer ? play.dataset.pause : play.dataset.play;
    const state = { round: controls.dataset.round, move, hands: open.checked ? "open" : "hidden", speed: speed.value };
    address.search = new URLSearchParams(state);
    history.replaceState(null, "", address);
  }

  function run(wanted) {
    clearTimeout(timer);
    // The end of a round stays up for longer, so that its score can be read.
    timer = wanted ? setTimeout(advance, ((move === length ? 3 : 1) * SECONDS_A_MOVE * 1000) / speed.value) : null;
    show(move);
  }

  function advance() {
    if (move < length) {
      show(move + 1);
      return run(move < length || controls.dataset.next);
    }
    for (const [name, value] of Object.entries({ round: controls.dataset.next, move: 0, play: 1 })) address.searchParams.set(name, value);
    location.assign(address);
  }

  function goTo(wanted) {
    show(wanted);
    run(false);
  }

  play.addEventListener("click", () => {
    if (!timer && move === length && !controls.dataset.next) show(0);
    run(!timer);
  });
  for (const step of controls.querySelectorAll("[data-step]")) {
    step.addEventListener("click", (event) => (event.preventDefault(), goTo(move + Number(step.dataset.step))));
  }
  slider.addEventListener("input", () => goTo(Number(slider.value)));
  speed.addEventListener("change", () => run(timer));
  open.addEventListener("change", () => show(move));

  for (const control of controls.querySelectorAll("[hidden]")) control.hidden = false;
  if ([...speed.options].some((option) => option.value === address.searchParams.get("speed"))) speed.value = address.searchParams.get("speed");
  run(address.searchParams.has("play") && move < length);
})();
