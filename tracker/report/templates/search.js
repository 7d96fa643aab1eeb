// The page is whole without this. It fills a form with the search for a player of the standings.
const search = document.querySelector("[role=search]");
search.innerHTML = `<input type="search" placeholder="Find a player" aria-label="Find a player" autocomplete="off"><ul class="panel" aria-live="polite"></ul>`;
const [field, matches] = search.children;
// The web app puts in fresh rows as the database changes.
const standings = () => [...document.querySelectorAll(".standings tbody tr")];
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
  const detail = [figure && `${figure} ${Number(figure) === 1 ? countsOne : counts}`.trim(), place && `#${place}`];
  const link = element("a", element("bdi", name), element("small", detail.filter(Boolean).join(" · ")));
  link.href = row.querySelector("a")?.getAttribute("href") ?? `#${row.id}`;
  return element("li", link);
}

function list() {
  const wanted = plain(field.value);
  const name = (row) => plain(words(row.cells[1]));
  const rows = wanted ? standings().filter((row) => name(row).includes(wanted)) : [];
  // Names that begin so come first, and a player's units stay together.
  rows.sort((a, b) => name(b).startsWith(wanted) - name(a).startsWith(wanted) || names.compare(name(a), name(b)));
  matches.replaceChildren(...rows.slice(0, MOST_FOUND).map(found));
  const more = rows.length - MOST_FOUND;
  if (wanted && (more > 0 || !rows.length)) {
    matches.append(element("li", element("small", more > 0 ? `and ${more} more` : "No such player is listed.")));
  }
}

const offerSearch = () => (search.hidden = standings().length < 3);
offerSearch();
document.addEventListener("followed", offerSearch);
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
addEventListener("click", (event) => event.target === field || setTimeout(() => matches.replaceChildren()));
