// The page is whole without this. It unfolds what is linked to or printed.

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
