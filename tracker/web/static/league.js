// A row of seasons may be longer than a phone is wide, so the chosen one is brought into view.
"use strict";

function showChosen() {
  for (const chosen of document.querySelectorAll(".choices [aria-current]")) {
    const row = chosen.parentElement;
    row.scrollLeft = chosen.offsetLeft - row.offsetLeft - (row.clientWidth - chosen.offsetWidth) / 2;
  }
}

showChosen();
document.addEventListener("followed", showChosen);
