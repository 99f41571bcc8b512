// What clicks and keys do. This file is served joined to page.js.

const SLIDER_REST_MS = 350;
const picked = new Set(); // The keys of the fixes that are selected.
let editing;
let sliderTimer;

// Scrolls to what the user has moved to.
function reveal() {
  if (!document.activeElement.closest(".grid")) $("#sheet")?.scrollTo({ top: 0 });
  if (!document.activeElement.closest(".grid")) $(".grid .current th, .grid mark")?.scrollIntoView({ block: "nearest" });
  const [list, chosen] = [$("#fixes"), $("#fixes .current")];
  if (chosen) {
    const bottom = chosen.offsetTop + chosen.offsetHeight - list.clientHeight;
    list.scrollTop = Math.min(Math.max(list.scrollTop, bottom), chosen.offsetTop);
  }
}

// Selecting fixes. Only those on the page count, so an answer never covers one that is out of sight.

const pickedKeys = () => $$("[data-pick]:checked").map((box) => box.dataset.pick);

function markPicked() {
  for (const box of $$("[data-pick]")) box.checked = picked.has(box.dataset.pick);
  if (!$("#picked")) return;
  const [count, all] = [pickedKeys().length, $$("[data-pick]").length];
  Object.assign($("#pick-all"), { checked: count === all, indeterminate: count > 0 && count < all });
  $("#picked span").textContent = count ? `${count} selected` : `Select these ${all}`;
  for (const button of $$("[data-picked]")) button.disabled = !count;
}

// Correcting one value

function ask(title, text, path, body) {
  editing = { text, path, body, version: shownVersion() };
  $("#editor-title").textContent = title;
  $("#editor .problem").textContent = "";
  $("#editor textarea").value = text;
  notePadding($("#editor textarea"), $("#editor .padding"));
  $("#editor").showModal();
  $("#editor textarea").select();
}

async function saveEdit() {
  const text = exactly($("#editor textarea").value, editing.text);
  const refusal = await send(editing.path, { ...editing.body, text }, { version: editing.version });
  if (refusal) $("#editor .problem").textContent = `Not saved: ${refusal}`;
}

function correctCell(cell) {
  if (!cell.dataset.text) return toast("This cell is too long to correct here.", true);
  const line = cell.parentElement;
  const title = `${$(".grid thead tr").cells[cell.cellIndex].textContent}, ${line.cells[0].textContent}`;
  ask(title, JSON.parse(cell.dataset.text), "correct", { row: +line.dataset.row, column: +cell.dataset.column });
}

function gridKey(event, cell) {
  const line = cell.parentElement;
  const next = {
    ArrowLeft: cell.previousElementSibling,
    ArrowRight: cell.nextElementSibling,
    ArrowUp: line.previousElementSibling?.cells[cell.cellIndex],
    ArrowDown: line.nextElementSibling?.cells[cell.cellIndex],
  };
  if (event.key === "Enter") correctCell(cell);
  else if (event.key in next) next[event.key]?.focus();
  else return false;
  return true;
}

// The confidence slider

function slide(slider) {
  const bar = $$(".dial rect")[slider.value - slider.min];
  $(".dial .here")?.classList.remove("here");
  bar.classList.add("here");
  $("#needed").textContent = `${slider.value}%`;
  $("#changing").textContent = bar.dataset.changing;
  $("#wrong").textContent = bar.dataset.wrong;
  slider.classList.add("moving");
  $("#state").textContent = "Saving…";
  settle(slider, shownVersion());
}

// A drag or the arrow keys move it in many small changes, which make one step, or none if it ends where it began.
function settle(slider, version) {
  clearTimeout(sliderTimer);
  sliderTimer = setTimeout(async () => {
    if (handsOn || sending || page.ariaBusy === "true") return settle(slider, version);
    const moved = slider.value !== slider.defaultValue;
    if (!moved || (await send("threshold", { percent: Number(slider.value) }, { version }))) show();
  }, SLIDER_REST_MS);
}

// Files

async function download(kind, name) {
  toast(`Preparing ${name}…`);
  try {
    const response = await request(`download/${kind}`);
    const [href, notes] = [URL.createObjectURL(await response.blob()), response.headers.get("Cellmend-Notes")];
    Object.assign(document.createElement("a"), { href, download: name }).click();
    URL.revokeObjectURL(href);
    toast(`Downloaded ${name}${notes && `. Note: ${decodeURIComponent(notes)}`}`, Boolean(notes));
  } catch (error) {
    toast(`Not downloaded: ${error.message}`, true);
  }
}

// Events

function filter(form) {
  go(`#${form.dataset.filter}?${new URLSearchParams(new FormData(form))}`);
}

document.addEventListener("click", (event) => {
  const { target } = event;
  const button = target.closest("button");
  const data = button?.dataset ?? {};
  // The second click of a double click lands on whatever the first put there, unseen. Only paging is safe to repeat.
  if (event.detail > 1 && (button || target.closest(".grid td")) && !data.go) return event.preventDefault();
  if (target.closest(".grid td")) correctCell(target.closest("td"));
  else if (data.ask) ask(data.ask, JSON.parse(data.text), data.post, JSON.parse(data.body));
  else if (data.post) send(data.post, JSON.parse(data.body), { working: data.working });
  else if (data.picked) send("answer", { choice: data.picked, keys: pickedKeys() });
  else if (data.download) download(data.download, data.name);
  else if (data.go) go(data.go);
  else if (data.open) document.getElementById(data.open).showModal();
  else if (data.copy) navigator.clipboard.writeText($(`#${data.copy}`).textContent).then(() => toast("Copied"));
  else if ("close" in data) button.closest("dialog").close();
  else if ("restore" in data || "unsure" in data) resetCell($("textarea", button.parentElement), "restore" in data);
});

// Nor may that second click take the focus from the dialog that the first one opened.
document.addEventListener("mousedown", (event) => {
  if (event.detail > 1 && $("#editor").open && !event.target.matches("textarea")) event.preventDefault();
});

document.addEventListener("submit", (event) => {
  event.preventDefault();
  if (event.target.id === "row") confirmRow();
  else if (event.target.dataset.filter) filter(event.target);
  else saveEdit();
});

document.addEventListener("input", ({ target }) => {
  if (target.id === "slider") slide(target);
  else if (target.closest("#row")) touched(target);
  else if (target.closest("#editor")) notePadding(target, $("#editor .padding"));
});

document.addEventListener("change", async ({ target }) => {
  if (target.dataset.type) {
    if (await send("type", { column: Number(target.dataset.type), name: target.value })) show();
  } else if (target.dataset.pick || target.id === "pick-all") {
    const boxes = target.dataset.pick ? [target] : $$("[data-pick]");
    for (const box of boxes) picked[target.checked ? "add" : "delete"](box.dataset.pick);
    markPicked();
  } else if (target.form?.dataset.filter && target.type !== "search") filter(target.form);
});

function shortcut(event) {
  const typing = event.target.matches("textarea, select, input[type=search]");
  if ($("dialog[open]") || (typing && !event.altKey) || (event.target.id === "slider" && event.key.length > 1)) return;
  // Where Alt types a character, that is the event's key and matches no shortcut. With Ctrl as well, a Mac types none.
  const mac = event.ctrlKey && /Mac/.test(navigator.platform);
  const key = (mac ? event.code.replace(/^(Key|Digit)/, "") : event.key).toLowerCase();
  if (typing && !/^[1-7syz]$/.test(key)) return;
  const control = $$("[data-key]").find((each) => each.dataset.key.split(" ").includes(key));
  if (!control) return;
  if (control.matches("input")) control.focus();
  else if (!event.repeat || control.dataset.go) control.click();
  return true;
}

document.addEventListener("keydown", (event) => {
  const { target } = event;
  if ((event.ctrlKey && !event.altKey) || event.metaKey || event.isComposing) return;
  if (event.repeat && event.key === "Enter" && target.matches("button")) {
    event.preventDefault();
  } else if (target.matches("textarea") && event.key === "Enter" && !event.shiftKey) {
    event.preventDefault();
    if (!event.repeat) target.form.requestSubmit();
  } else if (
    (target.matches("#row textarea") && rowKey(event, target)) ||
    (target.matches(".grid td") && gridKey(event, target)) ||
    shortcut(event)
  ) {
    event.preventDefault();
  }
});
