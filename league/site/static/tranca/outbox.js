// A round goes into this phone's storage first, and leaves it only when the server has answered for it.
// Each has a report_id, so sending one twice counts once. It needs no secure context: a hall's Wi-Fi has none.
(() => {
  const box = document.getElementById("outbox");
  const KEY = `tranca.outbox:${box.dataset.sheet}`; // Not the link, which the desk may replace.
  const RETRY = 3000;
  const JUST_TYPED = 10000;
  const roundForm = () => document.getElementById("report");
  let sending = false;

  const read = () => JSON.parse(localStorage.getItem(KEY) ?? "[]");
  const write = (rounds) => (rounds.length ? localStorage.setItem(KEY, JSON.stringify(rounds)) : localStorage.removeItem(KEY));
  const drop = (round) => write(read().filter((other) => other.fields.report_id !== round.fields.report_id));
  const inLine = () => read().filter((round) => !round.tooLate && !round.refused);
  const newId = () => crypto.getRandomValues(new Uint32Array(2)).join("-");

  // The first round that is neither on the sheet nor waiting here.
  function nextNumber(form) {
    let number = Number(form.elements.number.value);
    while (inLine().some((round) => round.fields.number == number)) number += 1;
    return number;
  }

  function describe(form, fields) {
    const label = (input) => input.labels[0].textContent.trim();
    if (fields.level === "points") return [...form.querySelectorAll("[name=winner]:checked")].map(label) + ` +${fields.points}`;
    const hands = form.querySelectorAll(fields.level === "pips" ? "[name^=pips_]" : "[name^=left_]");
    return [...hands].filter((input) => input.value).map((input) => `${label(input)} ${input.value}`).join(", ");
  }

  function show() {
    const lines = read().map((round) => {
      const line = document.createElement("li");
      const discard = Object.assign(document.createElement("button"), { type: "button", textContent: box.dataset.discard });
      discard.addEventListener("click", () => {
        drop(round);
        if (round.refused && roundForm()) clear(roundForm());
        show();
      });
      const isHeld = roundForm() && (read().some((one) => one.refused) || nextNumber(roundForm()) < Number(round.fields.number));
      const note = round.tooLate ? box.dataset.tooLate : round.refused ? box.dataset.refused : isHeld ? box.dataset.held : "";
      line.append(`${box.dataset.round} ${round.fields.number}: ${round.text} ${note}`, discard);
      return line;
    });
    box.querySelector("ul").replaceChildren(...lines);
    box.hidden = !lines.length;
    document.querySelector(".undo")?.toggleAttribute("hidden", inLine().length > 0); // The last round is then one of these.
    const form = roundForm();
    if (!form) return;
    const number = nextNumber(form);
    form.querySelector("[data-number]").textContent = number;
    form.querySelector("h2 small")?.toggleAttribute("hidden", number != form.elements.number.value);
  }

  // Gives the page that the server answered with, or nothing if the round may not have reached it.
  async function post(round) {
    const token = document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "";
    const age = Math.max(Math.round((Date.now() - round.at) / 1000), 0);
    const body = new URLSearchParams({ ...round.fields, age, csrfmiddlewaretoken: token });
    const response = await fetch(location.pathname, { method: "POST", body, signal: AbortSignal.timeout?.(8000) });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    return page.getElementById("outbox") && page; // Not an error page, and not a Wi-Fi login page.
  }

  async function send() {
    const [round] = read().filter((one) => !one.tooLate).sort((one, other) => one.fields.number - other.fields.number);
    const form = roundForm();
    // One that follows a refused round waits until that has been put right.
    if (sending || !round) return;
    if (form && (read().some((one) => one.refused) || Number(round.fields.number) > form.elements.number.value)) return;
    sending = true;
    const slow = setTimeout(show, 1000);
    const page = await post(round).catch(() => null);
    clearTimeout(slow);
    sending = false;
    if (!page) return show();
    document.getElementById("messages").replaceWith(page.getElementById("messages"));
    // A refused round goes back into the form. If the match is over there is none, so it stays here to show the desk.
    // One that has waited stays here too, with its time, since nobody may be looking.
    const isRefused = Boolean(page.querySelector("#act [data-dirty]"));
    const isTooLate = !isRefused && page.querySelector("#act > [role=alert]");
    drop(round);
    if (isTooLate) write([...read(), { ...round, refused: false, tooLate: true }]);
    if (isRefused && (inLine().length || Date.now() - round.at > JUST_TYPED)) write([{ ...round, refused: true }, ...read()]);
    // Whatever is being typed stays, unless a refusal has to be shown in its place.
    const typing = roundForm()?.hasAttribute("data-dirty") && !isRefused && page.getElementById("report");
    if (typing) for (const name of ["number", "version"]) roundForm().elements[name].value = typing.elements[name].value;
    else roundForm()?.removeAttribute("data-dirty");
    document.dispatchEvent(new CustomEvent("tranca:arrived", { detail: page }));
    (document.querySelector("#act .wrong input, #act [role=alert]") ?? document.getElementById("head")).scrollIntoView({ block: "nearest" });
    if (!isRefused) send();
  }

  function clear(form) {
    for (const input of form.querySelectorAll("input[type=text], select")) input.value = "";
    for (const input of form.querySelectorAll(".choices input")) input.checked = false;
    for (const note of form.querySelectorAll(".errorlist, .notice")) note.remove();
    for (const field of form.querySelectorAll(".wrong")) field.classList.remove("wrong");
    form.elements.report_id.value = newId();
    form.removeAttribute("data-dirty");
    form.dispatchEvent(new Event("tranca:cleared", { bubbles: true }));
  }

  document.addEventListener("submit", (event) => {
    const form = event.target;
    if (form !== roundForm()) {
      if (navigator.onLine) return;
      event.preventDefault(); // Or the browser's error page would take the sheet's place.
      const notice = Object.assign(document.createElement("p"), { className: "notice error", textContent: box.dataset.offline });
      return form.nextElementSibling?.matches(".notice") || form.after(notice);
    }
    const { csrfmiddlewaretoken, ...fields } = Object.fromEntries(new FormData(form));
    if (event.submitter?.name) fields[event.submitter.name] = event.submitter.value;
    const isEmpty = !form.querySelector(".choices :checked") && ![...form.querySelectorAll("input[type=text]")].some((input) => input.value);
    if (isEmpty && (sending || inLine().length)) return event.preventDefault(); // A second tap on the same round.
    try {
      const number = nextNumber(form);
      if (number != fields.number) Object.assign(fields, { number, version: "" });
      const at = read().find((round) => round.refused && round.fields.number == number)?.at ?? Date.now();
      write([...read().filter((round) => !round.refused), { fields, at, text: describe(form, fields) }]);
    } catch {
      return; // No storage here, so the browser sends the form itself.
    }
    event.preventDefault();
    clear(form);
    document.activeElement.blur();
    sending ? show() : send();
  });

  document.addEventListener("tranca:swapped", show);
  addEventListener("online", send);
  setInterval(send, RETRY);
  write(read().map(({ refused, ...round }) => round)); // Sent again, a refused round comes back into the form.
  show();
  send();
})();
