// Shows one slide after another. A long list is laid out in columns that run off to the right, and paged by scrolling.
(() => {
  const SECONDS = 8;
  let slide = 0;
  let page = 0;
  let timer;

  const slides = () => [...document.querySelectorAll(".slide")];
  const pagesOf = (shown) => {
    const list = shown.querySelector("ol");
    return list ? Math.ceil(list.scrollWidth / list.clientWidth - 0.01) : 1;
  };

  function show() {
    const all = slides();
    slide = (slide + all.length) % all.length;
    all.forEach((one, index) => (one.hidden = index !== slide));
    const list = all[slide].querySelector("ol");
    if (!list) return;
    list.style.removeProperty("--blank");
    const pages = pagesOf(all[slide]);
    page = Math.min(page, pages - 1);
    list.style.setProperty("--blank", `${pages * list.clientWidth}px`); // So that the last page can scroll fully in.
    list.scrollLeft = page * list.clientWidth;
    all[slide].querySelector("[data-page]").textContent = pages > 1 ? `${page + 1} / ${pages}` : "";
  }

  function turn(by) {
    page += by;
    if (page < 0 || page >= pagesOf(slides()[slide])) [slide, page] = [slide + by, 0];
    show();
    clearInterval(timer);
    timer = setInterval(() => turn(1), (slides()[slide].dataset.seconds ?? SECONDS) * 1000);
  }

  document.body.classList.add("cycling");
  document.addEventListener("tranca:swapped", show);
  addEventListener("resize", show);
  document.addEventListener("keydown", ({ key }) => {
    if (key === "ArrowRight" || key === "ArrowLeft") turn(key === "ArrowRight" ? 1 : -1);
    if (key === " ") timer = timer ? clearInterval(timer) : (turn(1), timer);
  });
  show();
  turn(0);
})();
