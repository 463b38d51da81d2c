// Sends each chosen or dropped quiz file to the log, and lists what became of it.
"use strict";

(() => {
  const [chooser, told] = ["quiz-files", "added"].map((id) => document.getElementById(id));
  let sending = Promise.resolve();

  async function send(file) {
    const line = document.createElement("div");
    try {
      const address = `/reader/file?${new URLSearchParams({ name: file.name })}`;
      if (file.size > Number(told.dataset.most)) throw new RangeError();
      const response = await fetch(address, { method: "POST", body: await file.arrayBuffer() });
      if (response.status === 403) throw new Error();
      line.innerHTML = await response.text();
    } catch (error) {
      const text = error instanceof RangeError ? told.dataset.large : told.dataset.unsent;
      line.className = "message";
      line.textContent = text.replace("{name}", () => file.name);
    }
    told.append(line);
    line.scrollIntoView({ block: "nearest" });
  }

  function add(files) {
    told.replaceChildren();
    for (const file of files) sending = sending.then(() => send(file));
  }

  chooser.onchange = () => {
    add([...chooser.files]);
    chooser.value = ""; // so that the same file can be chosen again
  };
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    add([...event.dataTransfer.files]);
  });
})();
