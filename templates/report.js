"use strict";
// The page reads in full without this. It adds sorting, the ICE switch and the PDP sliders.

function sortKey(cell) {
  const text = cell.firstChild ? cell.innerText.split("\n")[0] : "";
  const digits = text.replace("−", "-").replaceAll(",", "");
  const number = digits.match(/^[■▲◊(\s]*([-+]?[\d.]+(e[-+]\d+)?)/);
  return number ? Number(number[1]) : text;
}

function sortBy(head) {
  const body = head.closest("table").tBodies[0];
  const sign = head.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of head.parentNode.cells) other.removeAttribute("aria-sort");
  head.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const keyed = [...body.rows].map((row) => [sortKey(row.cells[head.cellIndex]), row]);
  keyed.sort(([a], [b]) => {
    if (typeof a !== typeof b) return typeof a === "number" ? -1 : 1; // dashes go last
    return sign * (typeof a === "number" ? a - b : a.localeCompare(b));
  });
  body.append(...keyed.map(([, row]) => row));
}

for (const head of document.querySelectorAll("table:not(.signatures) thead th")) {
  const button = document.createElement("button");
  button.append(...head.childNodes);
  button.addEventListener("click", () => sortBy(head));
  head.append(button);
}

// Charts are images, so that nothing in them can touch the page. To change one, edit its source.
const sources = new Map();

function edit(image, change) {
  if (!sources.has(image)) {
    const bytes = Uint8Array.from(atob(image.src.split(",")[1]), (byte) => byte.charCodeAt(0));
    const text = new TextDecoder().decode(bytes);
    sources.set(image, new DOMParser().parseFromString(text, "image/svg+xml"));
  }
  const svg = sources.get(image);
  change(svg);
  const text = new XMLSerializer().serializeToString(svg);
  image.src = "data:image/svg+xml," + encodeURIComponent(text);
}

function trace(svg, id, path) {
  svg.querySelector(`.${id} path`)?.setAttribute("d", path);
}

const iceSwitch = document.getElementById("ice-switch");
if (iceSwitch) {
  iceSwitch.hidden = false;
  iceSwitch.addEventListener("change", ({ target }) => {
    for (const image of document.querySelectorAll("#pdp img")) {
      const display = target.checked ? "inline" : "none";
      edit(image, (svg) => svg.querySelector(".ice")?.setAttribute("display", display));
    }
  });
}

for (const slider of document.querySelectorAll(".slider")) {
  const steps = JSON.parse(slider.dataset.steps);
  const input = slider.querySelector("input");
  const show = () => {
    const step = input.valueAsNumber;
    for (const field of slider.querySelectorAll("[data-show]")) {
      field.textContent = steps[field.dataset.show][step];
    }
    input.setAttribute("aria-valuetext", steps.grid[step]);
    for (const image of slider.parentNode.querySelectorAll("img[data-places]")) {
      const { ends, along, people, unrealistic } = JSON.parse(image.dataset.places);
      const [from, to] = ends.map((end) => end[step]);
      const marked = (unrealistic?.[step] ?? []).map((position) => people[position]);
      const dots = (points) => points.map((point) => `M${point}h0.01`).join("");
      edit(image, (svg) => {
        trace(svg, "chosen-line", `M${from}L${to}`);
        trace(svg, "chosen-people", dots(marked));
        trace(svg, "chosen-moved", dots(marked.map((point) => point.with(along, from[along]))));
      });
    }
  };
  input.addEventListener("input", show);
  slider.hidden = false;
  show();
}
