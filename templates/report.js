"use strict";
// The page reads in full without this. It adds sorting, filters, the search and the PDP sliders.
// Users' text only ever reaches the page as textContent or as an attribute's value.

const language = document.body.dataset;
const collator = new Intl.Collator(document.documentElement.lang, { numeric: true });
const features = [...document.querySelectorAll("details.feature")];
const STATUSES = ["flagged", "review", "inconclusive", "not_assessed", "within"];

// Sorting

function mainText(cell) {
  const parts = [...cell.childNodes].filter((node) => node.nodeName !== "SMALL");
  return parts.map((node) => node.textContent).join("").replace(/[■▲◊○]/g, "").trim();
}

function numberIn(text) {
  const plain = text
    .replaceAll(language.thousands, "")
    .replace(language.decimal, ".")
    .replaceAll("−", "-");
  // It may be in brackets, or be a bound such as <0.1%. A date such as 2027-01 is words.
  const found = plain.match(/^[(<>±]?([-+]?\d+(?:\.\d+)?(?:e[-+]?\d+)?)(?![\d.]|-\d)/);
  return found ? Number(found[1]) : NaN;
}

function sortKey(cell) {
  const text = mainText(cell);
  const status = STATUSES.findIndex((name) => cell.querySelector(`.${name}:not([role])`));
  if (status >= 0) return status;
  if (text === "" || text === "–") return null;
  // "under 25" comes just before "25 to under 40".
  const isBound = language.under && text.startsWith(language.under);
  const number = numberIn(isBound ? text.slice(language.under.length).trim() : text);
  if (Number.isNaN(number)) return text;
  return isBound ? number - 1e-9 * (Math.abs(number) || 1) : number;
}

// Either way round: numbers, then words, then blanks.
function compare(a, b, sign) {
  const rank = (key) => (key === null ? 2 : typeof key === "number" ? 0 : 1);
  if (rank(a) !== rank(b) || a === null) return rank(a) - rank(b);
  return sign * (typeof a === "number" ? a - b : collator.compare(a, b));
}

// A third click brings back the report's own order.
function sortBy(head, rows) {
  const order = { null: "ascending", ascending: "descending" }[head.getAttribute("aria-sort")];
  for (const other of head.parentNode.cells) other.removeAttribute("aria-sort");
  const keyed = rows.map((row) => [sortKey(row.cells[head.cellIndex]), row]);
  if (order) {
    head.setAttribute("aria-sort", order);
    keyed.sort(([a], [b]) => compare(a, b, order === "ascending" ? 1 : -1));
  }
  head.closest("table").tBodies[0].append(...keyed.map(([, row]) => row));
}

function makeSortable(table) {
  const rows = [...table.tBodies[0].rows];
  if (rows.length < 2 || table.querySelector("thead button")) return;
  for (const head of table.querySelectorAll("thead th")) {
    const button = document.createElement("button");
    button.append(...head.childNodes);
    button.addEventListener("click", () => sortBy(head, rows));
    head.append(button);
  }
}

// Sliders

function showStep(slider) {
  const steps = JSON.parse(slider.dataset.steps);
  const input = slider.querySelector("input");
  const step = input.valueAsNumber;
  for (const field of slider.querySelectorAll("[data-show]")) {
    field.textContent = steps[field.dataset.show][step];
    field.dir = "auto";
  }
  input.setAttribute("aria-valuetext", steps.grid[step]);
  for (const figure of slider.parentNode.querySelectorAll("[data-places]")) {
    const { ends, along, people, unrealistic } = JSON.parse(figure.dataset.places);
    const [from, to] = ends.map((end) => end[step]);
    const marked = (unrealistic?.[step] ?? []).map((position) => people[position]);
    const dots = (points) => points.map((point) => `M${point}h0.01`).join("");
    const trace = (name, path) => figure.querySelector(`.${name}`)?.setAttribute("d", path);
    trace("chosen-line", `M${from}L${to}`);
    trace("chosen-people", dots(marked));
    trace("chosen-moved", dots(marked.map((point) => point.with(along, from[along]))));
  }
  slider.hidden = false;
}

// Filters

function filter(form, items, matches) {
  if (!form) return () => {};
  const apply = () => {
    for (const item of items) item.hidden = !matches(item);
    form.querySelector("[data-show]").textContent = items.filter((item) => !item.hidden).length;
  };
  form.addEventListener("input", apply);
  form.addEventListener("submit", (event) => event.preventDefault());
  form.hidden = false;
  return apply;
}

const findingFilter = document.getElementById("finding-filter");
const findings = [...document.querySelectorAll("[data-facets]")];
const filterFindings = filter(findingFilter, findings, (row) => {
  const facets = JSON.parse(row.dataset.facets);
  const chosen = [...findingFilter.querySelectorAll("select")].filter((select) => select.value);
  return chosen.every((select) => facets[select.name].includes(select.value));
});

const search = document.getElementById("feature-search");
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const filterFeatures = filter(search, features, ({ dataset }) => {
  const names = folded(`${dataset.name} ${dataset.column}`);
  return folded(search.elements[0].value).split(/\s+/).every((word) => names.includes(word));
});
search?.addEventListener("submit", () => {
  const first = features.find((feature) => !feature.hidden);
  if (first) goTo(first.id);
});

// Links

function reveal(target) {
  if (target.closest("[hidden]")) {
    target.closest("section").querySelector("form")?.reset();
    filterFindings();
    filterFeatures();
  }
  const page = target.closest("details");
  if (page) page.open = true;
}

function goTo(id) {
  reveal(document.getElementById(id));
  location.href = `#${id}`;
}

function showTarget() {
  const target = document.getElementById(location.hash.slice(1));
  if (target?.closest("[hidden], details:not([open])")) {
    reveal(target);
    target.scrollIntoView();
  }
}

const featureNamed = new Map(features.map((feature) => [feature.dataset.name, feature.id]));
for (const label of document.querySelectorAll("section:not(#features) svg text")) {
  const id = featureNamed.get(label.textContent.replace(/[\u2068\u2069]/g, ""));
  if (!id) continue;
  label.classList.add("mention");
  label.addEventListener("click", () => goTo(id));
}

// What is closed waits until it is opened, so that hundreds of features cost little.
function prepare(part) {
  const shown = (selector) =>
    [...part.querySelectorAll(selector)].filter((each) => !each.closest("details:not([open])"));
  shown("table:not(.signatures)").forEach(makeSortable);
  shown(".slider").forEach(showStep);
}

function followControls() {
  prepare(document);
  filterFindings();
  filterFeatures();
}

document.addEventListener("toggle", ({ target }) => prepare(target), true);
document.addEventListener("input", ({ target }) => {
  if (target.closest(".slider")) showStep(target.closest(".slider"));
});
document.addEventListener("click", ({ target }) => {
  const place = document.getElementById(target.closest("a[href^='#']")?.hash.slice(1));
  if (place) reveal(place);
});
addEventListener("hashchange", showTarget);
// After Back the browser restores the controls, by then or just after, and tells nobody.
addEventListener("pageshow", () => setTimeout(followControls));
followControls();
showTarget();
