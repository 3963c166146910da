// Adds the theme switch, the search shortcut, live refresh, and automatic continuation of long bulk changes.
// Every page also works without this script.
"use strict";

const REFRESH_MILLIS = 3000;
const root = document.documentElement;

document.addEventListener("DOMContentLoaded", () => {
  enableThemeSwitch(document.getElementById("theme"));
  enableLiveRefresh(document.getElementById("live"));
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

function enableLiveRefresh(button) {
  if (!button) return;
  let paused = false;
  const show = (state) => (button.textContent = button.dataset.state = state);
  const poll = async () => {
    if (!paused && !document.hidden && !isInUse()) {
      const state = await refresh().catch(() => "Stale");
      if (!paused) show(state);
    }
    setTimeout(poll, REFRESH_MILLIS);
  };
  button.hidden = false;
  button.addEventListener("click", () => show((paused = !paused) ? "Paused" : "Live"));
  show("Live");
  setTimeout(poll, REFRESH_MILLIS);
}

// A refresh must not clear a text selection, or change the task of a button that is about to be pressed.
function isInUse() {
  return !getSelection().isCollapsed || document.querySelector("[data-live] form button:is(:hover, :focus-visible)");
}

async function refresh() {
  const url = location.origin + location.pathname + location.search;
  const response = await fetch(url, { headers: { "X-Cordon-Refresh": "yes" }, signal: AbortSignal.timeout(15000) });
  if (!response.ok) return "Stale";
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!isInUse()) {
    document.querySelectorAll("[data-live]").forEach((part) => patch(part, fresh.getElementById(part.id)));
  }
  return "Live";
}

// Updates nodes in place, so that focus, scrolling, typed text and open stack traces survive.
function patch(node, wanted) {
  if (node.nodeName !== wanted.nodeName) {
    node.replaceWith(wanted);
  } else if (node.nodeType !== Node.ELEMENT_NODE) {
    if (node.nodeValue !== wanted.nodeValue) node.nodeValue = wanted.nodeValue;
  } else {
    node.getAttributeNames().filter((name) => name !== "open" && !wanted.hasAttribute(name)).forEach((name) => node.removeAttribute(name));
    for (const { name, value } of wanted.attributes) {
      if (node.getAttribute(name) !== value) node.setAttribute(name, value);
    }
    const children = [...node.childNodes];
    const wantedChildren = [...wanted.childNodes];
    wantedChildren.forEach((child, index) => (index < children.length ? patch(children[index], child) : node.append(child)));
    children.slice(wantedChildren.length).forEach((child) => child.remove());
  }
}
