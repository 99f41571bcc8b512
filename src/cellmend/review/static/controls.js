// What clicks and keys do. This file is served joined to page.js.

const SLIDER_REST_MS = 350;
let editing;
let sliderTimer;

// A text area turns every line end into \n, which must not count as a correction.
const asTyped = (text) => text.replace(/\r\n?/g, "\n");
const exactly = (typed, ...known) => known.find((text) => asTyped(text) === typed) ?? typed;

function prepare() {
  for (const field of $$("#row textarea")) field.value = JSON.parse(field.dataset.proposed);
  if ($("#row")) {
    markRow();
    enter($("#row textarea"));
  }
  if (!document.activeElement.closest(".grid")) $("#sheet")?.scrollTo({ top: 0 });
  const [list, chosen] = [$("#groups"), $("#chosen")];
  if (chosen) {
    const bottom = chosen.offsetTop + chosen.offsetHeight - list.clientHeight;
    list.scrollTop = Math.min(Math.max(list.scrollTop, bottom), chosen.offsetTop);
  }
}

// Teaching

function enter(field) {
  field?.focus();
  field?.setSelectionRange(field.value.length, field.value.length);
}

function readRow() {
  return $$("#row textarea").map((field) => {
    const [original, proposed] = [field.dataset.original, field.dataset.proposed].map((text) => JSON.parse(text));
    const unsure = $("[data-unsure]", field.parentElement).ariaPressed === "true";
    return { field, original, proposed, unsure, truth: exactly(field.value, original, proposed) };
  });
}

function markRow() {
  const cells = readRow();
  for (const { field, original, truth, unsure } of cells) {
    field.parentElement.classList.toggle("changed", truth !== original && !unsure);
    field.readOnly = unsure;
  }
  const changed = cells.filter((cell) => cell.truth !== cell.original && !cell.unsure).length;
  const unsure = cells.filter((cell) => cell.unsure).length;
  const corrections = `${changed || "No"} correction${changed === 1 ? "" : "s"}`;
  $("#tally").textContent = corrections + (unsure ? `, ${unsure} not sure` : "");
}

function confirmRow() {
  const cells = readRow().filter((cell) => !cell.unsure);
  send("teach", {
    row: Number($("#row").dataset.row),
    known: Number($("#row").dataset.known),
    truths: Object.fromEntries(cells.map((cell) => [cell.field.dataset.column, cell.truth])),
    surprising: cells.some((cell) => cell.truth !== cell.proposed),
  });
}

function touch(entry, restoring) {
  const [field, unsure] = [$("textarea", entry), $("[data-unsure]", entry)];
  if (restoring) field.value = JSON.parse(field.dataset.original);
  unsure.ariaPressed = String(!restoring && unsure.ariaPressed !== "true");
  markRow();
  enter(field);
}

function rowKey(event, field) {
  const fields = $$("#row textarea");
  const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (step && !field.value.includes("\n")) enter(fields[fields.indexOf(field) + step]);
  else if (event.key === "Escape") touch(field.parentElement, true);
  else if (event.altKey && event.code === "KeyU") touch(field.parentElement, false);
  else return false;
  return true;
}

// Correcting one value

function ask(title, text, path, body) {
  editing = { text, path, body };
  $("#editor-title").textContent = title;
  $("#editor .problem").textContent = "";
  $("#editor textarea").value = text;
  $("#editor").showModal();
  $("#editor textarea").select();
}

async function saveEdit() {
  const text = exactly($("#editor textarea").value, editing.text);
  const refusal = await send(editing.path, { ...editing.body, text });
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
  clearTimeout(sliderTimer);
}

// Arrow keys move it in many small changes, which make one step.
function settle(percent) {
  clearTimeout(sliderTimer);
  const busy = () => sending || page.ariaBusy === "true";
  sliderTimer = setTimeout(() => (busy() ? settle(percent) : send("threshold", { percent })), SLIDER_REST_MS);
}

// Events

function filter(form) {
  go(`#${form.dataset.filter}?${new URLSearchParams(new FormData(form))}`);
}

document.addEventListener("click", ({ target }) => {
  if (target.closest(".grid td")) return correctCell(target.closest("td"));
  const button = target.closest("button");
  const data = button?.dataset ?? {};
  if (data.ask) ask(data.ask, JSON.parse(data.text), data.post, JSON.parse(data.body));
  else if (data.post) send(data.post, JSON.parse(data.body), data.working);
  else if (data.go) go(data.go);
  else if (data.open) document.getElementById(data.open).showModal();
  else if (data.copy) navigator.clipboard.writeText($(`#${data.copy}`).textContent).then(() => toast("Copied"));
  else if ("close" in data) button.closest("dialog").close();
  else if ("restore" in data || "unsure" in data) touch(button.parentElement, "restore" in data);
});

document.addEventListener("submit", (event) => {
  event.preventDefault();
  if (event.target.id === "row") confirmRow();
  else if (event.target.dataset.filter) filter(event.target);
  else saveEdit();
});

document.addEventListener("input", ({ target }) => {
  if (target.id === "slider") slide(target);
  else if (target.closest("#row")) markRow();
});

document.addEventListener("change", ({ target }) => {
  if (target.id === "slider") settle(Number(target.value));
  else if (target.form?.dataset.filter && target.type !== "search") filter(target.form);
});

function shortcut(event) {
  const typing = event.target.matches("textarea, select, input[type=search]");
  if ($("dialog[open]") || (typing && !event.altKey) || (event.target.id === "slider" && event.key.length > 1)) return;
  // With Alt held, some keyboards type another character. The key's place still tells which it is.
  const key = (event.altKey ? event.code.replace(/^(Key|Digit)/, "") : event.key).toLowerCase();
  if (typing && !/^[1-7sz]$/.test(key)) return;
  const control = $$("[data-key]").find((each) => each.dataset.key.split(" ").includes(key));
  if (!control) return;
  if (control.matches("input")) control.focus();
  else if (!event.repeat || control.dataset.go) control.click();
  return true;
}

document.addEventListener("keydown", (event) => {
  const { target } = event;
  if (event.ctrlKey || event.metaKey || event.isComposing) return;
  if (target.matches("textarea") && event.key === "Enter" && !event.shiftKey) {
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
