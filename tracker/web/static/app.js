// Every page works without this. With it, a page's `data-live` parts follow the database.
"use strict";

const EVERY = 2000;

// What someone is typing or choosing is not taken from under their thumb.
function isInUse(part) {
  const isChanged = (field) =>
    field.type === "checkbox" || field.type === "radio"
      ? field.checked !== field.defaultChecked
      : field.value !== field.defaultValue;
  const focused = document.activeElement;
  return (
    (part.contains(focused) && focused.matches("input, select, textarea")) ||
    [...part.querySelectorAll("input, textarea")].some(isChanged)
  );
}

// A part keeps what was unfolded, how far its tables were scrolled, and the keyboard's place.
function swap(part, next) {
  const pairs = (selector) => {
    const [old, fresh] = [part, next].map((each) => [...each.querySelectorAll(selector)]);
    return old.length === fresh.length ? old.map((each, at) => [each, fresh[at]]) : [];
  };
  const scrolled = pairs(".scroll").map(([old, fresh]) => [old.scrollLeft, fresh]);
  const focused = pairs("a, button, summary").find(([old]) => old === document.activeElement);
  for (const [old, fresh] of pairs("details:not([data-of])")) fresh.open = old.open;
  // One that is about a player or a match stays open only for the same one.
  const open = [...part.querySelectorAll("details[data-of][open]")].map((each) => each.dataset.of);
  for (const each of next.querySelectorAll("details[data-of]")) each.open = open.includes(each.dataset.of);
  part.replaceWith(next);
  for (const [left, fresh] of scrolled) fresh.scrollLeft = left;
  const words = (each) => each.ariaLabel ?? each.textContent;
  if (focused && words(focused[0]) === words(focused[1])) focused[1].focus({ preventScroll: true });
}

async function follow() {
  const answer = await fetch("/version");
  if (!answer.ok || (await answer.text()) === document.body.dataset.version) return;
  const page = await fetch(location.href);
  if (!page.ok) return;
  if (page.redirected) return location.assign(page.url);
  const fresh = new DOMParser().parseFromString(await page.text(), "text/html");
  let isWhole = true;
  for (const part of document.querySelectorAll("[data-live]")) {
    const next = fresh.getElementById(part.id);
    if (isInUse(part)) isWhole = false;
    else if (next) swap(part, next);
  }
  if (isWhole) document.body.dataset.version = fresh.body.dataset.version;
  document.dispatchEvent(new Event("followed"));
}

async function keepFollowing() {
  // A phone that has lost the network tries again at the next turn.
  const isFollowing = document.querySelector("main [data-live]") && !document.querySelector("[role=alert]");
  if (isFollowing && !document.hidden) await follow().catch(() => {});
  setTimeout(keepFollowing, EVERY);
}

setTimeout(keepFollowing, EVERY);
addEventListener("submit", (event) => event.target.setAttribute("aria-busy", "true"));
addEventListener("pageshow", () => {
  for (const form of document.querySelectorAll("[aria-busy]")) form.removeAttribute("aria-busy");
});

// A recap takes longer to write than its page, so it is fetched afterwards.
async function showRecaps() {
  for (const recap of document.querySelectorAll("[data-recap]")) {
    const answer = await fetch(recap.dataset.recap);
    if (!answer.ok) continue;
    recap.querySelector("pre").textContent = await answer.text();
    recap.hidden = false;
  }
}

for (const box of document.querySelectorAll(".to-send")) {
  const [text, button] = box.querySelectorAll("pre, button");
  button.hidden = false;
  button.onclick = () => {
    if (navigator.share) return navigator.share({ text: text.textContent }).catch(() => {});
    // Over plain HTTP, a page has neither sharing nor the clipboard's own calls.
    getSelection().selectAllChildren(text);
    if (document.execCommand("copy")) button.textContent = "Copied";
  };
}

showRecaps().catch(() => {});
document.addEventListener("followed", () => showRecaps().catch(() => {}));

// A row of seasons may be longer than a phone is wide, so the chosen one is brought into view.
function showChosen() {
  for (const chosen of document.querySelectorAll(".pills [aria-current]")) {
    const row = chosen.parentElement;
    row.scrollLeft = chosen.offsetLeft - row.offsetLeft - (row.clientWidth - chosen.offsetWidth) / 2;
  }
}

showChosen();
document.addEventListener("followed", showChosen);
