// The row that is being taught. This file is served joined to page.js.

// A text area turns every line end into \n, which must not count as a correction.
const asTyped = (text) => text.replace(/\r\n?/g, "\n");
const exactly = (typed, ...known) => known.find((text) => asTyped(text) === typed) ?? typed;
const unsureButton = (field) => $("[data-unsure]", field.parentElement);

// Says what a text area cannot show.
function notePadding(field, note) {
  const ends = [/^\s/.test(field.value) && "starts", /\s$/.test(field.value) && "ends"].filter(Boolean);
  const only = field.value && !field.value.trim();
  note.textContent = only ? "Holds only white space" : ends.length ? `It ${ends.join(" and ")} with white space` : "";
}

// What was typed and not yet confirmed is kept through a change of view, new suggestions and a reload.
const draftName = (row) => `draft ${token} ${row}`;
const forgetDraft = (row) => sessionStorage.removeItem(draftName(row));

function fillRow() {
  if (!$("#row")) return;
  const draft = JSON.parse(sessionStorage.getItem(draftName($("#row").dataset.row)) ?? "{}");
  for (const field of $$("#row textarea")) {
    const typed = draft[field.dataset.column];
    field.value = typed?.text ?? JSON.parse(field.dataset.proposed);
    unsureButton(field).ariaPressed = String(typed?.unsure ?? false);
    field.toggleAttribute("data-touched", typed !== undefined);
  }
  markRow();
}

function readRow() {
  return $$("#row textarea").map((field) => {
    const [original, proposed] = [field.dataset.original, field.dataset.proposed].map((text) => JSON.parse(text));
    const marked = unsureButton(field).ariaPressed === "true";
    const unsure = marked || (field.value === "?" && original !== "?");
    return { field, original, proposed, marked, unsure, truth: exactly(field.value, original, proposed) };
  });
}

function markRow() {
  const cells = readRow();
  for (const { field, original, truth, marked, unsure } of cells) {
    field.parentElement.classList.toggle("changed", truth !== original && !unsure);
    field.readOnly = marked;
    notePadding(field, $(".padding", field.parentElement));
  }
  const changed = cells.filter((cell) => cell.truth !== cell.original && !cell.unsure).length;
  const unsure = cells.filter((cell) => cell.unsure).length;
  const corrections = `${changed || "No"} correction${changed === 1 ? "" : "s"}`;
  $("#tally").textContent = corrections + (unsure ? `, ${unsure} not sure` : "");
}

function touched(field) {
  field.toggleAttribute("data-touched", true);
  const typed = readRow().filter((cell) => "touched" in cell.field.dataset);
  const draft = typed.map((cell) => [cell.field.dataset.column, { text: cell.field.value, unsure: cell.marked }]);
  sessionStorage.setItem(draftName($("#row").dataset.row), JSON.stringify(Object.fromEntries(draft)));
  markRow();
}

function confirmRow() {
  const all = readRow();
  const cells = all.filter((cell) => !cell.unsure);
  send("teach", {
    row: Number($("#row").dataset.row),
    truths: Object.fromEntries(cells.map((cell) => [cell.field.dataset.column, cell.truth])),
    unsure: all.length - cells.length,
    surprising: cells.some((cell) => cell.truth !== cell.proposed),
  });
}

// Puts back a cell's original value, or else switches whether the user is sure of it.
function resetCell(field, restoring) {
  const unsure = unsureButton(field);
  if (restoring) field.value = JSON.parse(field.dataset.original);
  unsure.ariaPressed = String(!restoring && unsure.ariaPressed !== "true");
  touched(field);
  enter(field);
}

function rowKey(event, field) {
  const fields = $$("#row textarea");
  const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  const unedited = field.readOnly || field.value === asTyped(JSON.parse(field.dataset.proposed));
  if (step && !field.value.includes("\n")) enter(fields[fields.indexOf(field) + step]);
  else if (event.key === "Escape") resetCell(field, true);
  else if (event.key === "?" && unedited) resetCell(field, false);
  else return false;
  return true;
}
