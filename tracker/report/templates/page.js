// The page is whole without this. It adds sorting and search, and unfolds what is linked to.
const names = new Intl.Collator(undefined, { numeric: true });

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

function number(cell) {
  const text = cell.dataset.value ?? cell.textContent;
  return parseFloat(text.replaceAll(",", ""));
}

for (const table of document.querySelectorAll("table.sortable")) {
  const rows = [...table.tBodies[0].rows];
  const headings = table.querySelectorAll("th[data-column]");
  for (const heading of headings) {
    // The words stay outside the button, which a browser would print on the first page only.
    const button = element("button");
    button.setAttribute("aria-label", `Sort by ${heading.textContent.trim()}`);
    heading.insertBefore(button, heading.querySelector("small"));
    heading.addEventListener("click", () => {
      const turned = { ascending: "descending", descending: "ascending" };
      const way = turned[heading.getAttribute("aria-sort")] ?? heading.dataset.first ?? "descending";
      const sign = way === "ascending" ? 1 : -1;
      const compare = (one, other) => {
        const cells = [one, other].map((row) => row.cells[heading.cellIndex]);
        if (heading.dataset.column === "player") {
          return sign * names.compare(cells[0].textContent, cells[1].textContent);
        }
        // Empty cells come last either way.
        const [a, b] = cells.map(number);
        return isNaN(a) - isNaN(b) || sign * (a - b) || 0;
      };
      headings.forEach((each) => each.removeAttribute("aria-sort"));
      heading.setAttribute("aria-sort", way);
      table.tBodies[0].append(...[...rows].sort(compare));
    });
  }
}

const search = document.querySelector("[role=search]");
const [field, matches] = search.children;
const standings = [...document.querySelectorAll(".standings tbody tr")];
const MOST_FOUND = 12;

function plain(text) {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().trim();
}

function found(row) {
  const [place, name, figure] = [...row.cells].map((cell) => cell.textContent.trim());
  const detail = [`${figure} ${row.closest("table").dataset.counts}`.trim(), place && `#${place}`];
  const link = element("a", element("bdi", name), element("small", detail.filter(Boolean).join(" · ")));
  link.href = row.querySelector("a")?.hash ?? `#${row.id}`;
  return element("li", link);
}

function list() {
  const wanted = plain(field.value);
  const name = (row) => plain(row.cells[1].textContent);
  const rows = wanted ? standings.filter((row) => name(row).includes(wanted)) : [];
  // Names that begin so come first, and a player's units stay together.
  rows.sort((a, b) => name(b).startsWith(wanted) - name(a).startsWith(wanted) || names.compare(name(a), name(b)));
  matches.replaceChildren(...rows.slice(0, MOST_FOUND).map(found));
  const more = rows.length - MOST_FOUND;
  if (wanted && (more > 0 || !rows.length)) {
    matches.append(element("li", element("small", more > 0 ? `and ${more} more` : "No such player is listed.")));
  }
}

search.hidden = standings.length < 3;
field.addEventListener("input", list);
field.addEventListener("focus", list);
search.addEventListener("submit", (event) => {
  event.preventDefault();
  matches.querySelector("a")?.click();
});
search.addEventListener("keydown", (event) => {
  const stops = [field, ...matches.querySelectorAll("a")];
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) {
    event.preventDefault();
    stops[stops.indexOf(event.target) + step]?.focus();
  } else if (event.key === "Escape") {
    field.focus();
    matches.replaceChildren();
  }
});

// Each step in the history remembers the link that it was left by, for Back to return to.
const links = [...document.querySelectorAll("a[href^='#']")];

function arrive(hash) {
  const target = document.getElementById(hash.slice(1));
  target?.closest("details")?.setAttribute("open", "");
  const stop = target?.querySelector(":scope > summary, :scope > th > a") ?? target;
  if (stop?.tabIndex < 0) stop.tabIndex = -1;
  return stop;
}

addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  if (link) {
    history.replaceState({ left: links.indexOf(link) }, "");
    // A link to where the page already is changes no hash.
    const stop = arrive(link.hash);
    setTimeout(() => stop?.focus({ preventScroll: true }));
  }
  if (event.target !== field) setTimeout(() => matches.replaceChildren());
});

function restore() {
  const stop = arrive(location.hash);
  // The browser moves the focus too, after this event.
  setTimeout(() => (links[history.state?.left] ?? stop)?.focus({ preventScroll: true }));
}

addEventListener("hashchange", restore);
restore();

let folded = [];
addEventListener("beforeprint", () => {
  folded = [...document.querySelectorAll("details:not([open], .nights)")];
  folded.forEach((each) => (each.open = true));
});
addEventListener("afterprint", () => folded.forEach((each) => (each.open = false)));
