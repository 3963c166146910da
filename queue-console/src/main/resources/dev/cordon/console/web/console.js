// Adds the theme switch, the search shortcut, live refresh, a guard against second clicks, and automatic continuation of long bulk changes.
// Every page also works without this script.
"use strict";

const REFRESH_MILLIS = 3000;
const STALE_MILLIS = 10000;
const SECOND_CLICK_MILLIS = 1000;
const CONTROLS = "a, button";
const root = document.documentElement;

document.addEventListener("DOMContentLoaded", () => {
  enableThemeSwitch(document.getElementById("theme"));
  enableLiveRefresh(document.getElementById("live"));
  showOutcome(document.getElementById("outcome"));
  // The delay leaves time to click "Stop".
  const autoContinue = setTimeout(() => document.getElementById("auto-continue")?.requestSubmit(), 300);
  addEventListener("beforeunload", () => clearTimeout(autoContinue));
});

document.addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.ctrlKey && !event.metaKey && !event.target.matches("input, textarea, select")) {
    event.preventDefault();
    document.getElementById("search").focus();
  }
});

// Runs before the first paint, so that the other theme never flashes.
root.dataset.theme = localStorage.getItem("cordon-theme") ?? "";

function enableThemeSwitch(button) {
  button.hidden = false;
  button.addEventListener("click", () => {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const chosen = (root.dataset.theme || system) === "dark" ? "light" : "dark";
    root.dataset.theme = chosen === system ? "" : chosen;
    localStorage.setItem("cordon-theme", root.dataset.theme);
  });
}

let pointer = null;
for (const type of ["pointermove", "pointerdown"]) {
  addEventListener(type, (event) => (pointer = event.pointerType === "mouse" ? { x: event.clientX, y: event.clientY } : null));
}
root.addEventListener("pointerleave", () => (pointer = null));

// Ignores a second submit of a form that is under way, since another server would act on it again.
let sentForms = new WeakSet();
addEventListener("submit", (event) => {
  if (event.target.method !== "post" || event.defaultPrevented) return;
  if (sentForms.has(event.target)) event.preventDefault();
  sentForms.add(event.target);
});
// A form is no longer under way once the user has stopped the request, or has come back to the page.
const forgetSentForms = () => (sentForms = new WeakSet());
addEventListener("pageshow", forgetSentForms);
window.navigation?.addEventListener("navigateerror", forgetSentForms);

// Remembers where an action was clicked, for the page that follows it.
addEventListener("click", (event) => {
  if (event.target.closest("form[method=post] button")) {
    const click = { x: event.clientX, y: event.clientY, page: location.pathname + location.search, scrollY };
    sessionStorage.setItem("cordon-action", JSON.stringify(click));
  }
});

// After an action, keeps the scroll position, and ignores a second click in the same place, where another row may now be.
function showOutcome(outcome) {
  if (!outcome) return;
  const dismiss = outcome.querySelector("button");
  dismiss.hidden = false;
  dismiss.addEventListener("click", () => outcome.remove());
  const first = JSON.parse(sessionStorage.getItem("cordon-action"));
  sessionStorage.removeItem("cordon-action");
  if (!first) return;
  if (first.page === location.pathname + location.search) {
    scrollTo(0, first.scrollY);
    addEventListener("load", () => scrollTo(0, first.scrollY));
  }
  const ignoreSecond = (event) => {
    if (event.detail > 0 && Math.hypot(event.clientX - first.x, event.clientY - first.y) < 10) {
      event.preventDefault();
      event.stopPropagation();
    }
  };
  addEventListener("click", ignoreSecond, { capture: true, signal: AbortSignal.timeout(SECOND_CLICK_MILLIS) });
}

function enableLiveRefresh(button) {
  if (!button) return;
  const message = document.getElementById("freshness");
  let paused = false;
  let polling = false;
  let updatedAt = new Date();
  let status = { state: "Live" };
  const show = () => {
    const late = status.state === "Live" && Date.now() - updatedAt > STALE_MILLIS;
    const { state, reason } = paused ? { state: "Paused", reason: "Refreshing is paused." }
      : late ? { state: "Stale", reason: "Waiting for the dashboard to answer." } : status;
    const text = reason ? `Not updated since ${updatedAt.toLocaleString()}. ${reason}` : "";
    if (button.dataset.state !== state) button.textContent = button.dataset.state = state;
    if (message.textContent !== text) message.textContent = text;
    message.hidden = !reason;
  };
  const poll = async () => {
    show();
    if (paused || polling || document.hidden) return;
    polling = true;
    status = await refresh(() => paused).catch(() => ({ state: "Stale", reason: "The dashboard does not answer. Trying again." }));
    polling = false;
    if (status.state === "Live") updatedAt = new Date();
    show();
  };
  button.hidden = false;
  button.addEventListener("click", () => {
    paused = !paused;
    poll();
  });
  document.addEventListener("visibilitychange", poll);
  setInterval(poll, REFRESH_MILLIS);
  show();
}

// Fetches the page again and shows it. If it cannot, it returns the reason.
async function refresh(isPaused) {
  const url = location.origin + location.pathname + location.search;
  const response = await fetch(url, { headers: { "X-Cordon-Refresh": "yes" }, signal: AbortSignal.timeout(15000) });
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  const error = fresh.querySelector("[role=alert]")?.textContent ?? "";
  if (response.status === 404) return { state: "Gone", reason: `This no longer exists. ${error}` };
  if (response.status === 503) return { state: "Stale", reason: "The database does not answer. Trying again." };
  if (!response.ok || !fresh.getElementById("live")) {
    return { state: "Stale", reason: `The dashboard did not send this page (HTTP ${response.status}). Reload it to see why.` };
  }
  if (isPaused()) return { state: "Held", reason: "Refreshing was paused." };
  const reason = update(fresh);
  return { state: reason ? "Held" : "Live", reason };
}

// Shows the fresh page, unless that would clear a selection, or move or change a control that is about to be used.
function update(fresh) {
  const parts = [...document.querySelectorAll("[data-live]")];
  const selection = getSelection();
  if (!selection.isCollapsed && parts.some((part) => selection.containsNode(part, true))) {
    return "It is updated once no text is selected.";
  }
  const hovered = controlUnderPointer();
  const focused = document.querySelector(`[data-live] :is(${CONTROLS}):focus-visible`);
  const focusedTop = focused?.getBoundingClientRect().top;
  const changed = (what) => `It has changed, and is updated once the ${what} leaves this button or link.`;
  if (hovered && !staysInOrder(hovered, fresh)) return changed("pointer");
  if (focused && !staysInOrder(focused, fresh)) return changed("focus");

  // Only the browser's layout can tell whether new text moves a control. An update that is undone is never painted.
  const before = parts.map((part) => part.cloneNode(true));
  parts.forEach((part) => patch(part, fresh.getElementById(part.id)));
  const moved = hovered && controlUnderPointer() !== hovered ? "pointer"
    : focused && focused.getBoundingClientRect().top !== focusedTop ? "focus" : null;
  if (!moved) return "";
  parts.forEach((part, index) => patch(part, before[index]));
  return changed(moved);
}

function controlUnderPointer() {
  const element = pointer ? document.elementFromPoint(pointer.x, pointer.y) : document.querySelector(`:is(${CONTROLS}):hover`);
  return matchMedia("(hover: none)").matches && !pointer ? null : (element?.closest(`[data-live] :is(${CONTROLS})`) ?? null);
}

// Tells whether the fresh page has the same controls as this one, up to and including the given one.
function staysInOrder(control, fresh) {
  const part = control.closest("[data-live]");
  const shown = [...part.querySelectorAll(CONTROLS)];
  const wanted = fresh.getElementById(part.id).querySelectorAll(CONTROLS);
  const meaning = (each) => each.getAttribute("href") ?? each.getAttribute("aria-label") ?? each.textContent;
  return shown.slice(0, shown.indexOf(control) + 1).every((each, index) => wanted[index] && meaning(each) === meaning(wanted[index]));
}

// Updates nodes in place, so that focus, scrolling, typed text and open stack traces survive.
function patch(node, wanted) {
  if (node.nodeType !== Node.ELEMENT_NODE) {
    if (node.nodeValue !== wanted.nodeValue) node.nodeValue = wanted.nodeValue;
    return;
  }
  node.getAttributeNames().filter((name) => name !== "open" && !wanted.hasAttribute(name)).forEach((name) => node.removeAttribute(name));
  for (const { name, value } of wanted.attributes) {
    if (name !== "open" && node.getAttribute(name) !== value) node.setAttribute(name, value);
  }
  // A child is reused only for one with the same tag, id and first class, so a row's buttons never come to act on another row.
  const unused = [...node.childNodes];
  const children = [...wanted.childNodes].map((child) => {
    const index = unused.findIndex((each) => identity(each) === identity(child));
    if (index < 0) return child;
    const [match] = unused.splice(index, 1);
    patch(match, child);
    return match;
  });
  unused.forEach((child) => child.remove());
  // Moving a child would take its focus, so the nodes in its way are taken out, and are put back later.
  children.forEach((child, index) => {
    while (child.contains(document.activeElement) && node.childNodes[index] !== child) node.childNodes[index].remove();
    if (node.childNodes[index] !== child) node.insertBefore(child, node.childNodes[index] ?? null);
  });
}

function identity(node) {
  return `${node.nodeName} ${node.getAttribute?.("id")} ${node.classList?.[0]}`;
}
