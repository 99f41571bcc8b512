// Fetches the views that the server draws, and sends answers to it. No state of the review is kept here.

const POLL_MS = 250;
const TOAST_MS = 4000;
// How long a view takes no answer after its subject changed by itself: about the time that it takes to notice.
const FRESH_MS = 400;
const STALE = 409;

const token = new URLSearchParams(location.search).get("token");
const $ = (selector, within = document) => within.querySelector(selector);
const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];
const page = $("#page");
let turn = 0; // Counts the user's moves, so that a slow view cannot replace a newer one.
let sending = false;
let handsOn = false; // A button is held down, or a character is being composed.
let toastTimer, freshTimer;

// Undo takes back this tab's steps only. A duplicated tab copies the storage, so only a reload keeps the name.
if (performance.getEntriesByType("navigation")[0]?.type !== "reload" || !sessionStorage.tab) {
  sessionStorage.tab = crypto.randomUUID();
}
const shownVersion = () => $("#top").dataset.version;

async function request(path, query = "", body) {
  const sent = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`/${path}?token=${token}&tab=${sessionStorage.tab}&${query}`, sent).catch(() => null);
  $("#offline").hidden = response !== null && response.status !== 403;
  if (!$("#offline").hidden) throw new Error("the review has stopped");
  if (response.ok) return response;
  const refusal = await response.json().catch(() => ({}));
  throw new Error(refusal.message ?? "the server failed; see its terminal", { cause: response.status });
}

function place(hash = location.hash) {
  const [view, query = ""] = hash.slice(1).split("?");
  return { view: /^[a-z]+$/.test(view) ? view : "fixes", query };
}

async function fetchView() {
  const { view, query } = place();
  const holder = document.createElement("template");
  holder.innerHTML = await (await request(`view/${view}`, query)).text();
  return holder.content;
}

function toast(message, problem = false) {
  const box = $("#toast");
  box.textContent = message;
  box.className = problem ? "shown bad" : "shown";
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => box.classList.remove("shown"), problem ? 2 * TOAST_MS : TOAST_MS);
}

// Replaces the view, and keeps the user's place in it: the focus, the caret and what was scrolled.
function draw(view) {
  const { id, selectionStart, selectionEnd, value } = document.activeElement;
  const [moved, row] = [page.dataset.view !== place().view, $("#row")?.dataset.row];
  const scrolled = $$("[data-scroll]").map((part) => [part.id, part.scrollLeft, part.scrollTop]);
  page.replaceChildren(view);
  page.dataset.view = place().view;
  if ($("main").dataset.here) history.replaceState(null, "", $("main").dataset.here);
  for (const [part, left, top] of scrolled) document.getElementById(part)?.scrollTo(left, top);
  fillRow();
  markPicked();
  if ($("dialog[open]")) return;
  const anew = moved || row !== $("#row")?.dataset.row;
  const again = anew ? null : document.getElementById(id);
  again?.focus({ preventScroll: true });
  if (anew) scrollTo(0, 0);
  if (again !== document.activeElement) enter($("#row textarea") ?? $("[data-focus]") ?? $("main"));
  else if (again.type === "search") again.value = value;
  if (again && typeof selectionStart === "number") again.setSelectionRange(selectionStart, selectionEnd);
}

function enter(control) {
  control?.focus({ preventScroll: control.matches("main, a") });
  control?.setSelectionRange?.(control.value.length, control.value.length);
}

async function show() {
  const mine = ++turn;
  page.ariaBusy = "true";
  try {
    const view = await fetchView();
    if (mine !== turn) return;
    draw(view);
    reveal();
  } catch (error) {
    if (mine === turn && !page.dataset.view && location.hash) go("");
    else toast(`Could not load: ${error.message}`, true);
  } finally {
    if (mine === turn) page.ariaBusy = "false";
  }
}

function go(hash) {
  history.pushState(null, "", hash || "#");
  return show();
}

// One answer at a time, and none to a view that is loading or has only just changed: it has not been seen.
// `version` is that of the view that is answered. Resolves to the reason if the answer is refused.
async function send(path, body, { working, version = shownVersion() } = {}) {
  if (sending || page.ariaBusy === "true") return "the page was busy; try again";
  if ("fresh" in page.dataset && version === shownVersion()) {
    toast("The page has just changed. Look again, then answer.");
    return "the page has just changed";
  }
  sending = true;
  page.ariaBusy = "true";
  ++turn;
  if (working) toast(working);
  try {
    const { message, back } = await (await request(path, `version=${version}`, body)).json();
    $("#editor").close();
    if (path === "teach") forgetDraft(body.row);
    if (path === "answer") picked.clear();
    await (back && place(back).view === place().view ? go(back) : show());
    toast(message);
  } catch (error) {
    if (error.cause === STALE) {
      $("#editor").close();
      await show();
    }
    if (!$("#editor").open) toast(`Not saved: ${error.message}`, true);
    return error.message;
  } finally {
    sending = false;
    page.ariaBusy = "false";
  }
}

// Follows the model's learning, and steps taken in other tabs.
async function follow() {
  const mine = turn;
  const idle = () => mine === turn && page.ariaBusy === "false" && !handsOn && !$("#slider.moving");
  const version = await (await request("version")).text();
  if (!idle() || !$("#top") || version === shownVersion()) return;
  const [view, subject] = [await fetchView(), $("main").dataset.subject];
  if (!idle()) return;
  draw(view);
  if (subject === $("main").dataset.subject) return;
  page.dataset.fresh = "";
  clearTimeout(freshTimer);
  freshTimer = setTimeout(() => delete page.dataset.fresh, FRESH_MS);
}

async function keepFollowing() {
  if (!document.hidden) await follow().catch(() => {}); // `request` has put up the notice.
  setTimeout(keepFollowing, $("#offline").hidden ? POLL_MS : 10 * POLL_MS);
}

// A list of options takes the pointer for itself, so the page never hears that it was let go.
addEventListener("pointerdown", (event) => (handsOn = event.button === 0 && !event.target.matches("select")));
addEventListener("compositionstart", () => (handsOn = true));
for (const name of ["pointerup", "pointercancel", "compositionend", "blur"]) addEventListener(name, () => (handsOn = false));
addEventListener("popstate", show);
show().then(keepFollowing);
