// Results by keyboard alone. The form is free for the next table at once, and the answers collect in a log below it.
(() => {
  const form = document.getElementById("fast");
  const { table, match, rounds, time_ran_out: timeRanOut } = form.elements;
  const scores = [...form.querySelectorAll("[name^=points_]")];
  const labels = scores.map((score) => score.labels[0].textContent);
  const check = form.querySelector(".check");
  const sent = new Set();
  const lastScores = new Map();
  let queue = Promise.resolve();
  let refused;

  const inLatinDigits = (text) => text.trim().replace(/[০-৯]/g, (digit) => digit.charCodeAt(0) - "০".charCodeAt(0));
  const shownScores = () => scores.filter((score) => !score.closest("[hidden]"));

  // A line that is put back keeps its own match. It may have been saved after all, and then the table's next is due.
  function lookUp(own) {
    const number = inLatinDigits(table.value);
    const fits = ({ dataset }) => (own ? dataset.match === own : dataset.table === number && !sent.has(dataset.match));
    const due = [...document.querySelectorAll("#due [data-table]")].find(fits);
    const names = [...(due?.querySelectorAll("[data-name]") ?? [])].map((name) => name.textContent);
    match.value = own || (due?.dataset.match ?? "");
    check.textContent = due?.querySelector("[data-note]").textContent ?? (number && !own ? form.dataset.nobody : "");
    scores.forEach((score, side) => {
      score.labels[0].textContent = names[side] ? `${side + 1}. ${names[side]}` : labels[side];
      score.closest(".field").hidden = Boolean(due) && side >= names.length;
    });
  }

  function putBack(typed) {
    for (const field of [table, ...scores, rounds]) field.value = typed.get(field.name);
    timeRanOut.checked = typed.has(timeRanOut.name);
    lookUp(typed.get("match"));
    if (rounds.value) openRounds();
    else scores[0].select();
  }

  function openRounds(line) {
    rounds.closest("details").open = true;
    rounds.focus();
    const lines = rounds.value.split("\n");
    const start = lines.slice(0, line - 1).reduce((sum, text) => sum + text.length + 1, 0);
    if (lines[line - 1]) rounds.setSelectionRange(start, start + lines[line - 1].length);
  }

  async function post(typed, entry) {
    const options = { method: "POST", body: typed, headers: { Accept: "application/json" } };
    const said = await fetch(location.pathname, options).then((response) => response.json()).catch(() => ({ text: form.dataset.unsent }));
    entry.className = `notice ${said.ok ? "success" : "error"}`;
    entry.textContent = said.ok ? said.text : `${table.labels[0].textContent} ${typed.get("table")}: ${said.text} `;
    if (said.ok) return;
    sent.delete(typed.get("match"));
    lastScores.delete(typed.get("table"));
    const again = Object.assign(document.createElement("button"), { type: "button", textContent: form.dataset.again });
    again.addEventListener("click", () => putBack(typed));
    entry.append(again);
    refused = typed;
    // Totals never come back unasked: the next table's keys would land in this one's scores.
    if (table.value || !typed.get("rounds")) return;
    putBack(typed);
    const line = said.text.match(/^[^\d:]+ (\d+):/);
    if (line && rounds.value) openRounds(Number(line[1]));
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (!table.value.trim()) return table.focus();
    const best = Math.max(...scores.map((score) => Number(inLatinDigits(score.value))));
    if (!rounds.value.trim() && !timeRanOut.checked && best < form.dataset.target && document.activeElement !== timeRanOut) {
      check.textContent = form.dataset.short;
      return timeRanOut.focus();
    }
    // In a round robin a table's next match is due as soon as one is in, so a sheet that is typed twice would settle it.
    const written = [...scores, rounds].map((field) => field.value).join();
    if (lastScores.get(table.value) === written && check.textContent !== form.dataset.twice) {
      return (check.textContent = form.dataset.twice);
    }
    lastScores.set(table.value, written);
    const typed = new FormData(form);
    const entry = Object.assign(document.createElement("li"), { className: "notice", textContent: `${table.value} …` });
    document.getElementById("log").prepend(entry);
    sent.add(match.value);
    queue = queue.then(() => post(typed, entry));
    for (const field of [table, ...scores, rounds]) field.value = "";
    timeRanOut.checked = false;
    lookUp();
    table.focus();
  });

  form.addEventListener("keydown", (event) => {
    if (event.key === "Escape" && refused) putBack(refused);
    if (event.key !== "Enter") return;
    const fields = [table, ...shownScores()];
    const next = fields.includes(event.target) && fields[fields.indexOf(event.target) + 1];
    if (event.target === rounds) {
      if (!/\n\s*$/.test(rounds.value) || rounds.selectionStart < rounds.value.length) return;
      form.requestSubmit();
    } else if (event.target === scores[0] && !scores[0].value) openRounds();
    else if (next) next.focus(), next.select();
    else return;
    event.preventDefault();
  });

  table.addEventListener("input", () => lookUp());
  // A match that has left the list is done with. If it comes back, by a correction, it is due again.
  document.addEventListener("tranca:swapped", () => {
    for (const id of sent) if (!document.querySelector(`#due [data-match="${id}"]`)) sent.delete(id);
    if (!match.value) lookUp();
  });
  lookUp();
  if (!form.querySelector(".wrong")) table.focus();
})();
