// Small comforts for forms. Every form works without them.
(() => {
  // A field with data-shown-for appears only while one of those values is chosen somewhere in its form.
  function showWhatApplies(form) {
    for (const input of form.querySelectorAll("[data-shown-for]")) {
      const field = input.closest(".field");
      const chosen = [...form.querySelectorAll("input:checked, select")].filter((other) => !other.closest("[hidden]"));
      const applies = chosen.some((other) => input.dataset.shownFor.split(" ").includes(other.value));
      field.hidden = !applies && !field.classList.contains("wrong");
    }
  }

  function prepare() {
    for (const form of document.forms) showWhatApplies(form);
    for (const button of document.querySelectorAll("[data-copy], [data-print]")) button.hidden = false;
  }

  document.addEventListener("change", (event) => event.target.form && showWhatApplies(event.target.form));
  document.addEventListener("tranca:swapped", prepare);
  document.addEventListener("click", (event) => {
    if (event.target.closest("[data-print]")) print();
    const shared = event.target.closest("[data-share]");
    // Without HTTPS there is no share sheet, and the link opens a mail instead.
    if (shared && navigator.share) {
      event.preventDefault();
      navigator.share({ url: shared.dataset.share }).catch(() => {});
    }
    const button = event.target.closest("[data-copy]");
    if (!button) return;
    button.previousElementSibling.select();
    // navigator.clipboard needs HTTPS, and a hall's Wi-Fi has none.
    if (document.execCommand("copy")) button.textContent = button.dataset.copied;
  });

  // A double click would give two penalties. This runs last, so it passes over the forms that a script sends.
  let justSent;
  addEventListener("submit", (event) => {
    if (event.defaultPrevented || event.target.getAttribute("method") !== "post") return;
    if (justSent === event.target) return event.preventDefault();
    justSent = event.target;
    setTimeout(() => (justSent = null), 3000);
  });

  const zone = document.querySelector("[data-guess-time-zone]");
  const guess = Intl.DateTimeFormat().resolvedOptions().timeZone;
  if (zone?.value === "UTC" && [...zone.options].some((option) => option.value === guess)) zone.value = guess;

  // This page is the answer to the form that made a secret. Reloading it must not send that form again.
  if (document.querySelector(".notice.success [data-copy]")) history.replaceState(null, "", location.href);

  prepare();
  document.querySelector(".wrong :is(input, select, textarea)")?.focus();
})();
