"use strict";
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const one = (selector, root = document) => root.querySelector(selector);
const filled = (text, fields) => text.replace(/\{(\w+)\}/g, (_, name) => fields[name].toLocaleString("en"));

// Sorting. Undefined figures stay last in either direction.
for (const button of all(".sortable th button")) {
  button.addEventListener("click", () => {
    const heading = button.parentElement, table = heading.closest("table"), body = table.tBodies[0];
    const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const other of all("[aria-sort]", table)) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const order = (first, second) => {
      const [a, b] = [first, second].map((row) => row.cells[heading.cellIndex]);
      if (!("value" in a.dataset)) return sign * a.textContent.localeCompare(b.textContent, undefined, { numeric: true });
      return (a.dataset.value === "") - (b.dataset.value === "") || sign * (a.dataset.value - b.dataset.value);
    };
    body.append(...[...body.rows].sort(order));
  });
}

// Pointing at a class in the legend picks out its curves.
for (const entry of all(".legend li")) {
  const pick = (on) => all("polyline").forEach((line) => line.classList.toggle("dim", on && !line.classList.contains(entry.className)));
  entry.addEventListener("pointerenter", () => pick(true));
  entry.addEventListener("pointerleave", () => pick(false));
}

// The galleries of errors. Each starts folded to `data-first` tiles.
const filters = one("#filters");
function showGalleries() {
  const cls = filters.elements.cls.value, cause = filters.elements.cause.value;
  for (const gallery of all(".gallery")) {
    const totals = JSON.parse(gallery.dataset.totals), more = one(".more", gallery);
    const total = cls ? totals[cls] ?? 0 : Object.values(totals).reduce((a, b) => a + b, 0);
    const limit = cause || "unfolded" in gallery.dataset ? Infinity : Number(filters.dataset.first);
    let held = 0;
    for (const tile of all(".tile", gallery)) tile.hidden = (cls && tile.dataset.cls !== cls) || ++held > limit;
    gallery.hidden = !total || (cause && gallery.dataset.cause !== cause);
    one(".extent", gallery).textContent = filled(filters.dataset.extent, { shown: Math.min(held, limit), total });
    more.hidden = held <= limit;
    more.textContent = filled(filters.dataset.more, { count: Math.max(held - limit, 0) });
  }
  one("#no-errors").hidden = all(".gallery").some((gallery) => !gallery.hidden);
}
if (filters) {
  filters.hidden = false;
  filters.addEventListener("change", showGalleries);
  for (const more of all(".gallery .more")) {
    more.addEventListener("click", () => {
      more.closest(".gallery").dataset.unfolded = "";
      showGalleries();
    });
  }
  for (const link of all("a[href='#errors']:not(nav a)")) {
    link.addEventListener("click", () => {
      filters.elements.cls.value = link.dataset.cls ?? "";
      filters.elements.cause.value = link.dataset.cause ?? "";
      showGalleries();
    });
  }
  showGalleries();
}

// Enlarging a tile, and stepping through its section.
const viewer = one("#viewer");
let enlarged;
function enlarge(tile) {
  enlarged = tile;
  const copy = tile.cloneNode(true);
  copy.removeAttribute("tabindex");
  one("div", viewer).replaceChildren(copy);
  viewer.classList.toggle("double", all(".shot", tile).length > 1);
  if (!viewer.open) viewer.showModal();
}
function step(by) {
  const tiles = all(".tile", enlarged.closest("section")).filter((tile) => !tile.closest("[hidden]"));
  enlarge(tiles.at((tiles.indexOf(enlarged) + by) % tiles.length));
}
for (const tile of all(".tile")) {
  tile.addEventListener("click", () => enlarge(tile));
  tile.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    enlarge(tile);
  });
}
for (const button of all("[data-step]")) button.addEventListener("click", () => step(Number(button.dataset.step)));
viewer.addEventListener("click", (event) => event.target === viewer && viewer.close());
viewer.addEventListener("keydown", (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (by) step(by);
});
