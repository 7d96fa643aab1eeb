// Importing works without this. With it, files can be dropped, and progress is shown as it is made.
"use strict";

// Lists the files in what was dropped, each with its name from the dropped folder on.
async function filesIn(entry) {
  if (entry.isFile) return [[await new Promise((...ends) => entry.file(...ends)), entry.fullPath]];
  const [reader, found] = [entry.createReader(), []];
  // A folder gives its entries a batch at a time.
  for (let batch; (batch = await new Promise((...ends) => reader.readEntries(...ends))).length; ) {
    for (const each of batch) for (const file of await filesIn(each)) found.push(file);
  }
  return found;
}

function takeFiles(form) {
  const [trouble, sending] = ["trouble", "sending"].map((id) => document.getElementById(id));
  const fail = (why) => {
    [trouble.textContent, trouble.hidden, sending.hidden] = [why, false, true];
  };

  function send(files) {
    if (!sending.hidden) return;
    if (!files.length) return fail("There are no files in that.");
    const limit = Number(form.dataset.limit);
    // Each file goes with a few lines that name it.
    if (files.reduce((sum, [file]) => sum + file.size + 500, 0) > limit) {
      return fail(`That is too much at once. The limit is ${limit / 1e9} GB.`);
    }
    const [data, request] = [new FormData(form), new XMLHttpRequest()];
    data.delete("files");
    for (const [file, name] of files) data.append("files", file, name);
    request.upload.onprogress = (sent) => (sending.querySelector("progress").value = sent.loaded / sent.total);
    request.onerror = () => fail("The upload broke off, and nothing was stored. Try again.");
    request.onload = () => {
      if (request.status !== 200) return fail(request.response?.querySelector("main p")?.textContent ?? "The upload was refused.");
      sending.hidden = true;
      location.assign(request.responseURL);
    };
    request.open("POST", form.action);
    request.responseType = "document";
    request.send(data);
    [trouble.hidden, sending.hidden] = [true, false];
  }

  form.classList.add("scripted");
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("change", ({ target }) => {
    if (target.type !== "file" || !target.files.length) return;
    send([...target.files].map((file) => [file, file.webkitRelativePath || file.name]));
    target.value = "";
  });
  addEventListener("dragover", (event) => (event.preventDefault(), form.classList.add("over")));
  addEventListener("dragleave", () => form.classList.remove("over"));
  addEventListener("drop", (event) => {
    event.preventDefault();
    form.classList.remove("over");
    const dropped = [...event.dataTransfer.items].filter((item) => item.kind === "file").map((item) => {
      const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
      return entry ? filesIn(entry) : [[file, file.name]];
    });
    Promise.all(dropped).then((lists) => send(lists.flat()), () => fail("Those files could not be read."));
  });
}

async function followImport() {
  // A phone that has lost the network tries again at the next turn.
  const page = await fetch(location.href).then((answer) => answer.text()).catch(() => null);
  if (page !== null) {
    const fresh = new DOMParser().parseFromString(page, "text/html").getElementById("working");
    if (!fresh) return location.reload();
    document.getElementById("working").replaceWith(fresh);
  }
  setTimeout(followImport, 700);
}

if (document.getElementById("upload")) takeFiles(document.getElementById("upload"));
if (document.getElementById("working")) followImport();
