// The page is whole without this. It adds search, and unfolds what is linked to.
const search = document.querySelector("[role=search]");
const [field, matches] = search.children;
const standings = [...document.querySelectorAll(".standings tbody tr")];
const MOST_FOUND = 12;

// Unicode does not take these apart into a letter and its mark.
const LETTERS = { ø: "o", ł: "l", đ: "d", ð: "d", ħ: "h", ŧ: "t", ı: "i", ə: "e", ŋ: "n", ς: "σ", ß: "ss", æ: "ae", œ: "oe", þ: "th" };

// Accents, spaces and punctuation make no difference, unless they are all that there is.
function plain(text) {
  const letters = text.normalize("NFKD").toLowerCase().replace(/./gu, (each) => LETTERS[each] ?? each);
  return letters.replace(/[\p{M}\p{P}\p{Cf}\sʻʼ`]/gu, "") || text.trim();
}

function found(row) {
  const [place, name, figure] = [...row.cells].map(words);
  const { counts, countsOne } = row.closest("table").dataset;
  const detail = [`${figure} ${Number(figure) === 1 ? countsOne : counts}`.trim(), place && `#${place}`];
  const link = element("a", element("bdi", name), element("small", detail.filter(Boolean).join(" · ")));
  link.href = row.querySelector("a")?.hash ?? `#${row.id}`;
  return element("li", link);
}

function list() {
  const wanted = plain(field.value);
  const name = (row) => plain(words(row.cells[1]));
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
