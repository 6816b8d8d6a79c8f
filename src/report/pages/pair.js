// Brings a match level with its twin in the other program. Without this, the link just goes there.
"use strict";

for (const jump of document.querySelectorAll(".jump")) {
  const twin = document.querySelector(jump.getAttribute("href") || "");
  const pane = twin && twin.closest(".pane");
  if (!(twin instanceof HTMLElement) || !pane) continue;
  jump.addEventListener("click", (event) => {
    event.preventDefault();
    pane.scrollTop += twin.getBoundingClientRect().top - jump.getBoundingClientRect().top;
    twin.focus();
  });
}
