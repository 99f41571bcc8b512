// Fetches the views that the server draws, and sends answers to it. No state of the review is kept here.

const POLL_MS = 300;
const TOAST_MS = 4000;
const STALE = 409;

const token = new URLSearchParams(location.search).get("token");
const $ = (selector, within = document) => within.querySelector(selector);
const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];
const page = $("#page");
let turn = 0; // Counts the user's moves, so that a slow view cannot replace a newer one.
let sending = false;
let toastTimer;

async function request(path, query = "", body) {
  const sent = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`/${path}?token=${token}&${query}`, sent).catch(() => null);
  $("#offline").hidden = response !== null && response.status !== 403;
  if (!$("#offline").hidden) throw new Error("the review has stopped");
  if (response.ok) return response;
  const refusal = await response.json().catch(() => ({}));
  throw new Error(refusal.message ?? "the server failed; see its terminal", { cause: response.status });
}

function here() {
  const [view, query = ""] = location.hash.slice(1).split("?");
  return { view: /^[a-z]+$/.test(view) ? view : "overview", query };
}

async function fetchView() {
  const { view, query } = here();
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

// Replaces parts of the page, and keeps the user's place in them. Returns whether the focus could be kept.
function keepingPlace(change) {
  const focused = document.activeElement.id;
  const scrolled = $$("[data-scroll]").map((part) => [part.id, part.scrollLeft, part.scrollTop]);
  change();
  for (const [id, left, top] of scrolled) document.getElementById(id)?.scrollTo(left, top);
  const again = document.getElementById(focused);
  again?.focus({ preventScroll: true });
  return again === document.activeElement;
}

async function show() {
  const mine = ++turn;
  page.ariaBusy = "true";
  try {
    const drawn = await fetchView();
    if (mine !== turn) return;
    const moved = page.dataset.view !== here().view;
    const kept = keepingPlace(() => page.replaceChildren(drawn));
    page.dataset.view = here().view;
    if ($("main").dataset.here) history.replaceState(null, "", $("main").dataset.here);
    if (moved || $("#row")) scrollTo(0, 0);
    if (moved || !kept) ($("[data-focus]") ?? $("main")).focus({ preventScroll: true });
    prepare();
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

// One answer at a time, and none while a view loads: a doubled key must not decide on something not yet seen.
// Resolves to the reason if the server refuses.
async function send(path, body, working) {
  if (sending || page.ariaBusy === "true") return "the page was busy; try again";
  sending = true;
  page.ariaBusy = "true";
  ++turn;
  if (working) toast(working);
  try {
    const { message } = await (await request(path, "", body)).json();
    $("#editor").close();
    await show();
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
  const idle = () => mine === turn && page.ariaBusy === "false" && !$("#slider.moving");
  const version = await (await request("version")).json();
  if (!idle() || !$("#top") || version === Number($("#top").dataset.version)) return;
  if ($("[data-waiting]")) return show();
  const drawn = await fetchView();
  if (!idle()) return;
  keepingPlace(() => $$("[data-live]", drawn).forEach((part) => document.getElementById(part.id)?.replaceWith(part)));
}

async function keepFollowing() {
  if (!document.hidden) await follow().catch(() => {}); // `request` has put up the notice.
  setTimeout(keepFollowing, $("#offline").hidden ? POLL_MS : 10 * POLL_MS);
}

addEventListener("popstate", show);
show().then(keepFollowing);
