
/** The upload form: dropped files and folders, and a list of them. */
function improveForm(form) {
  const part = (id) => document.getElementById(id);
  const words = (list) => new Set(list.split(/\s+/));
  const litterFolders = words(form.dataset.litterFolders);
  const litterExtensions = words(form.dataset.litterExtensions);
  /** Files by their paths. */
  const chosen = new Map();
  /** The tick boxes of the files that the server kept from an upload that gave no report. */
  const kept = [...form.querySelectorAll('[name="keep"]')];
  /** The field that was changed last, which wins where both hold a program. */
  let latest = "text";

  // The server would drop these too, but a Visual Studio folder holds hundreds of megabytes of them.
  const isLitterFolder = (path) =>
    /(^|\/)target\/(debug|release)(\/|$)/.test(path) ||
    path.toLowerCase().split("/").slice(1).some((name) => /^(\.|cmake-build-)/.test(name) || litterFolders.has(name));
  const isLitter = (path) =>
    isLitterFolder(path.replace(/\/?[^/]*$/, "")) || litterExtensions.has(path.toLowerCase().match(/\.([^./]+)$/)?.[1]);

  /** The name of the folder or archive that a path is, or is in, without the number of a second copy. */
  const projectOf = (path) => path.match(/^([^/]+?)( ?\(\d+\))?(\/|\.(zip|tgz|tar|tar\.gz)$)/i)?.[1];

  /** A folder or an archive that is chosen now takes the place of its earlier copies. */
  function dropEarlierVersions(files) {
    const packed = files.filter(([path]) => projectOf(path));
    const projects = new Set(packed.map(([path]) => projectOf(path)));
    const changed = new Map(packed.map(([, file]) => [file.name, file.lastModified]));
    for (const [path, file] of chosen) {
      if (projects.has(projectOf(path)) || changed.get(path) > file.lastModified) chosen.delete(path);
    }
    const paths = new Set(files.map(([path]) => path));
    for (const box of kept) {
      if (packed.length || paths.has(box.nextElementSibling?.textContent)) box.checked = false;
    }
  }

  function add(files) {
    const wanted = files.filter(([path]) => !isLitter(path));
    dropEarlierVersions(wanted);
    wanted.forEach(([path, file]) => chosen.set(path, file));
    if (wanted.length) latest = "file";
    list();
    const nothing = files.length > 0 && wanted.length === 0;
    part("problem").textContent = nothing ? "Those are not source files. Choose the files that you wrote." : "";
  }

  function list() {
    part("chosen").replaceChildren(...[...chosen.keys()].map((path) => {
      const item = document.createElement("li");
      const remove = createElement("button", { type: "button", textContent: "Remove", ariaLabel: `Remove ${path}` });
      remove.addEventListener("click", () => {
        chosen.delete(path);
        list();
        part("files").focus();
      });
      item.append(createElement("code", { textContent: path }), remove);
      return item;
    }));
    part("state").textContent = chosen.size ? `${chosen.size} file${chosen.size === 1 ? "" : "s"} chosen` : "";
  }

  async function filesIn(entry) {
    const ask = (method) => new Promise(method);
    const path = entry.fullPath.slice(1);
    if (entry.isFile) return [[path, await ask(entry.file.bind(entry))]];
    if (isLitterFolder(path)) return [];
    const reader = entry.createReader();
    const files = [];
    // A folder's entries come in batches, and the last batch is empty.
    for (let batch; (batch = await ask(reader.readEntries.bind(reader))).length; ) {
      files.push(...(await Promise.all(batch.map(filesIn))).flat());
    }
    return files;
  }

  async function takeDrop(event) {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    form.classList.remove("dragging");
    const dropped = [...event.dataTransfer.items].filter((item) => item.kind === "file").map((item) => {
      const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
      return entry?.isDirectory ? filesIn(entry) : [[file.name, file]];
    });
    try {
      add((await Promise.all(dropped)).flat());
    } catch {
      part("problem").textContent = "That folder cannot be read. Choose its files, or a zip of it.";
    }
    part("send").focus();
  }

  function problemWithChoice(body) {
    const bytes = [...chosen.values()].reduce((sum, file) => sum + file.size, 0);
    if (!chosen.size && !body.has("keep") && !body.get("text").trim()) return "Choose your files first, or paste your code.";
    if (bytes <= form.dataset.megabytes * 2 ** 20) return "";
    const [largest] = [...chosen].reduce((a, b) => (b[1].size > a[1].size ? b : a));
    return `That is more than ${form.dataset.megabytes} MB. Send the source files alone. The largest file is ${largest}.`;
  }

  for (const picker of [part("files"), part("folder")]) {
    picker.classList.add("unseen");
    picker.addEventListener("change", () => {
      add([...picker.files].map((file) => [file.webkitRelativePath || file.name, file]));
      // Choosing the same file again must count as a change.
      picker.value = "";
    });
  }
  form.elements.text.addEventListener("input", () => (latest = "text"));
  document.addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    form.classList.add("dragging");
  });
  document.addEventListener("dragleave", () => form.classList.remove("dragging"));
  document.addEventListener("drop", takeDrop);
  sendInPlace(form, (body) => {
    body.delete("file");
    body.set("latest", latest);
    chosen.forEach((file, path) => body.append("file", file, path));
    return problemWithChoice(body);
  });
}

document.querySelectorAll("form.upload").forEach(improveForm);
