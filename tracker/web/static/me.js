// The graph takes longer than its page, so it is fetched afterwards: first with the all-ins that
// are worked out, and then with all. One drawing runs at a time, however fast hands come in.
"use strict";

let isDrawing = false;
let isOutdated = false;
let hasWaited = false;

async function draw() {
  const graph = document.getElementById("graph");
  for (let address = graph.dataset.from; address; ) {
    const answer = await fetch(address);
    if (!answer.ok) return;
    const fresh = new DOMParser().parseFromString(await answer.text(), "text/html").getElementById("graph");
    graph.hidden = !fresh.querySelector("figure");
    graph.replaceChildren(...fresh.childNodes);
    // The page is as of before the all-ins were worked out, so it has to follow once more.
    if (address !== graph.dataset.from && !hasWaited) {
      hasWaited = true;
      document.body.dataset.version = "";
    }
    address = fresh.dataset.then;
  }
}

async function keepDrawn() {
  isOutdated = true;
  if (isDrawing || !document.querySelector(".totals")) return;
  isDrawing = true;
  while (isOutdated) {
    isOutdated = false;
    await draw().catch(() => {});
  }
  isDrawing = false;
}

keepDrawn();
document.addEventListener("followed", keepDrawn);
