// Steps through a hand without loading a page: by its links, the arrow keys or a swipe.
"use strict";

const felts = [...document.querySelectorAll(".felt")];
const steps = [...document.querySelectorAll(".steps > li > a")];
const buttons = [...document.querySelectorAll("[data-go]")];
const KEYS = { ArrowLeft: "back", ArrowRight: "next", Home: "first", End: "last" };
const SWIPE = 40;
let now = felts.findIndex((felt) => !felt.hidden);

function target(way) {
  const last = felts.length - 1;
  return { first: 0, back: Math.max(now - 1, 0), next: Math.min(now + 1, last), last }[way];
}

function show(step) {
  now = step;
  felts.forEach((felt, at) => (felt.hidden = at !== step));
  steps.forEach((link, at) => (link.ariaCurrent = at === step ? "step" : null));
  for (const button of buttons) {
    button.href = steps[target(button.dataset.go)].href;
    button.ariaDisabled = target(button.dataset.go) === step ? "true" : null;
  }
  document.getElementById("said").textContent = steps[step].dataset.said ?? steps[step].textContent;
  // Safari refuses more than a hundred of these in a short time, so it comes last.
  try { history.replaceState(null, "", steps[step].href); } catch {}
}

if (felts.length) {
  const stage = felts[0].parentElement;
  addEventListener("click", (event) => {
    const link = event.target.closest("a");
    const step = buttons.includes(link) ? target(link.dataset.go) : steps.indexOf(link);
    if (step < 0 || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    show(step);
    if (steps.includes(link)) stage.scrollIntoView({ block: "nearest" });
  });
  addEventListener("keydown", (event) => {
    if (!KEYS[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    show(target(KEYS[event.key]));
  });
  let from = 0;
  stage.addEventListener("touchstart", (event) => (from = event.touches[0]), { passive: true });
  stage.addEventListener("touchend", (event) => {
    const [across, down] = ["clientX", "clientY"].map((axis) => event.changedTouches[0][axis] - from[axis]);
    if (Math.abs(across) > Math.max(SWIPE, Math.abs(down))) show(target(across < 0 ? "next" : "back"));
  });
}
