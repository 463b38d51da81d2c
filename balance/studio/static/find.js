// The search stands in the address, so Back from a card returns to the list.
"use strict";

(() => {
  const [form, found, searching] = ["find", "found", "searching"].map((id) => document.getElementById(id));

  async function search() {
    const query = new URLSearchParams(location.search);
    form.reset();
    for (const field of form.elements) if (query.has(field.name)) field.value = query.get(field.name);
    if (form.elements.deck?.value === "") form.elements.deck.selectedIndex = 0; // not a task deck
    const asked = query.has("odds");
    searching.textContent = asked ? searching.dataset.text : "";
    found.hidden = !asked;
    if (!asked) return;
    found.classList.add("stale");
    const answer = await studio.get("find", `/find/cards?${query}`);
    if (!answer) return;
    found.innerHTML = answer.ok ? JSON.parse(answer.text).html : answer.text;
    found.classList.remove("stale");
    searching.textContent = "";
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    history.pushState(null, "", `/find?${new URLSearchParams(new FormData(form))}`);
    search();
  });
  form.elements.deck?.addEventListener("change", () => found.hidden || form.requestSubmit());
  addEventListener("popstate", search);
  search();
})();
