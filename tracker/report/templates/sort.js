// Sorts a table by the heading that is pressed, and says when one has more to scroll to.
// The page is whole without this.
const names = new Intl.Collator(undefined, { numeric: true });

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

// A mark beside a name, such as †, is no part of it.
const words = (cell) => (cell.querySelector("a, bdi") ?? cell).textContent.trim();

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
    const isText = heading.matches(".name, [data-column=player]");
    const first = isText || heading.matches("[data-column=place], [data-column=seed]") ? "ascending" : "descending";
    heading.addEventListener("click", () => {
      const turned = { ascending: "descending", descending: "ascending" };
      const way = turned[heading.getAttribute("aria-sort")] ?? first;
      const sign = way === "ascending" ? 1 : -1;
      const compare = (one, other) => {
        const cells = [one, other].map((row) => row.cells[heading.cellIndex]);
        if (isText) return sign * names.compare(...cells.map(words));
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

const overflows = new ResizeObserver((changes) => {
  for (const { target } of changes) {
    const ways = [target.scrollHeight > target.clientHeight + 1 && "down ↓", target.scrollWidth > target.clientWidth + 1 && "sideways →"];
    // Changing its size within this call would be reported as an error.
    requestAnimationFrame(() => (target.dataset.more = ways.filter(Boolean).join(" and ")));
  }
});

function prepareTables() {
  document.querySelectorAll("table.sortable").forEach((table) => table.querySelector("th button") || makeSortable(table));
  overflows.disconnect();
  document.querySelectorAll(".scroll").forEach((frame) => overflows.observe(frame));
}

prepareTables();
// The web app says when it has put in fresh tables.
document.addEventListener("followed", prepareTables);
