// Sorts a table by the heading that is pressed. The page is whole without this.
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

function makeSortable(table) {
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

const makeAllSortable = () => document.querySelectorAll("table.sortable").forEach((table) => table.querySelector("th button") || makeSortable(table));
makeAllSortable();
// The web app says when it has put in fresh tables.
document.addEventListener("followed", makeAllSortable);
