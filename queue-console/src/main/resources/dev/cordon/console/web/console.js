// Every page works without this. It adds the theme switch, the search key, live refreshing and long changes that go on.
"use strict";

const REFRESH_MILLIS = 3000;
const root = document.documentElement;

document.addEventListener("DOMContentLoaded", () => {
  offerThemes(document.getElementById("theme"));
  keepLive(document.getElementById("live"));
  // Long enough for a click on "Stop" to win.
  const goOn = setTimeout(() => document.getElementById("go-on")?.requestSubmit(), 300);
  addEventListener("beforeunload", () => clearTimeout(goOn));
});

document.addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.ctrlKey && !event.metaKey && !event.target.matches("input, textarea, select")) {
    event.preventDefault();
    document.getElementById("find").focus();
  }
});

// Before the first paint, so that the other theme never flashes.
root.dataset.theme = localStorage.getItem("cordon-theme") ?? "";

function offerThemes(button) {
  button.hidden = false;
  button.addEventListener("click", () => {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const chosen = (root.dataset.theme || system) === "dark" ? "light" : "dark";
    root.dataset.theme = chosen === system ? "" : chosen;
    localStorage.setItem("cordon-theme", root.dataset.theme);
  });
}

function keepLive(button) {
  if (!button) return;
  let paused = false;
  const show = (state) => (button.textContent = button.dataset.state = state);
  const tick = async () => {
    if (!paused && !document.hidden && !isInUse()) {
      const state = await refresh().catch(() => "Stale");
      if (!paused) show(state);
    }
    setTimeout(tick, REFRESH_MILLIS);
  };
  button.hidden = false;
  button.addEventListener("click", () => show((paused = !paused) ? "Paused" : "Live"));
  show("Live");
  setTimeout(tick, REFRESH_MILLIS);
}

// A refresh must not take away what is being copied, or put another task under a button that is about to be pressed.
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

// Changes nodes in place, so that focus, scrolling, typed text and open stack traces survive.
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
