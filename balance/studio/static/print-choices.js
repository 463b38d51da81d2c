// Writes the chosen paper, backs and bleed into the links to the cards to cut out.
"use strict";

document.addEventListener("change", ({ target }) => {
  if (!target.closest("#print-choices")) return;
  for (const link of document.querySelectorAll(".downloads [data-cut-out]")) {
    const address = new URL(link.href);
    if (target.checked === false) address.searchParams.delete(target.name);
    else address.searchParams.set(target.name, target.value);
    link.href = address;
  }
});
