// Keeps a page fresh. It asks for the page again with its stamp, and gets 204 while nothing has changed.
// Then it swaps each [data-live] part, except one with a half-filled form whose data-live value still holds.
(() => {
  const body = document.body;

  function swap(fresh) {
    for (const part of document.querySelectorAll("[data-live]")) {
      const next = fresh.getElementById(part.id);
      if (!next) continue;
      if (next.dataset.live === part.dataset.live && part.querySelector("[data-dirty]")) continue;
      const focused = part.contains(document.activeElement) && document.activeElement;
      const scrolled = [...part.querySelectorAll(".scrolls[id]")].map((box) => [box.id, box.scrollLeft]);
      const opened = [...part.querySelectorAll("details[open] > summary")].map((summary) => summary.textContent);
      part.replaceWith(next);
      for (const [id, left] of scrolled) document.getElementById(id)?.scrollTo(left, 0);
      for (const summary of next.querySelectorAll("summary")) {
        if (opened.includes(summary.textContent)) summary.parentElement.open = true;
      }
      if (focused) twinOf(focused, next)?.focus({ preventScroll: true });
    }
    body.dataset.stamp = fresh.body.dataset.stamp;
    document.dispatchEvent(new Event("tranca:swapped"));
  }

  function twinOf(element, within) {
    const same = (other) => ["id", "href", "name"].every((name) => other.getAttribute(name) === element.getAttribute(name));
    return [...within.querySelectorAll(element.tagName)].find((other) => same(other) && other.textContent === element.textContent);
  }

  async function refresh() {
    const asked = body.dataset.stamp;
    const address = new URL(location.href);
    address.searchParams.set("since", asked);
    const response = await fetch(address, { cache: "no-store", signal: AbortSignal.timeout?.(10000) });
    if (response.redirected || response.status === 404 || response.status === 410) location.reload();
    if (response.status !== 200) return;
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
    // Unless something newer arrived while this was on its way, or it is a Wi-Fi login page.
    if (body.dataset.stamp !== asked || !fresh.body.dataset.stamp) return;
    // The language was changed in another tab. Swapping would leave the page in two.
    const isTranslated = fresh.documentElement.lang !== document.documentElement.lang;
    if (isTranslated && !document.querySelector("[data-dirty]")) location.assign(location.pathname + location.search);
    else swap(fresh);
  }

  async function tick() {
    // A failed request is what a hall's Wi-Fi does now and then. The next one catches up.
    if (!document.hidden) await refresh().catch(() => {});
    setTimeout(tick, body.dataset.every * 1000);
  }

  document.addEventListener("input", ({ target }) => target.name === "level" || target.form?.setAttribute("data-dirty", ""));
  document.addEventListener("tranca:arrived", (event) => swap(event.detail));
  document.addEventListener("tranca:outdated", () => (body.dataset.stamp = ""));
  document.addEventListener("visibilitychange", () => document.hidden || refresh().catch(() => {}));
  setTimeout(tick, body.dataset.every * 1000);
})();
