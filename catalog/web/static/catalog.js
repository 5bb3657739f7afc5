// Optional browser enhancements: search suggestions, treemap zoom, copy buttons and menus.
// Every page works without this file.
"use strict";

const PAUSE_MS = 100;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// Suggestions while typing, as an ARIA combobox.
function suggestFor(input) {
  const list = element("ul", { id: "suggestions", role: "listbox", ariaLabel: "Suggestions", hidden: true });
  let found = [], chosen = -1, timer, pending;
  input.form.append(list);
  Object.assign(input, { role: "combobox", ariaAutoComplete: "list", ariaExpanded: "false", autocomplete: "off" });
  input.setAttribute("aria-controls", list.id);

  function choose(number) {
    chosen = number;
    [...list.children].forEach((option, i) => (option.ariaSelected = String(i === chosen)));
    if (chosen < 0) input.removeAttribute("aria-activedescendant");
    else input.setAttribute("aria-activedescendant", list.children[chosen].id);
  }

  function show(suggestions) {
    found = suggestions;
    list.replaceChildren(...found.map(({ kind, text, url }, i) => element(
      "li",
      { id: `suggestion-${i}`, role: "option", onclick: () => location.assign(url) },
      element("bdi", {}, text),
      element("span", { className: "count" }, kind),
    )));
    list.hidden = !found.length;
    input.ariaExpanded = String(!list.hidden);
    choose(-1);
  }

  function cancel() {
    clearTimeout(timer);
    pending?.abort();
  }

  function close() {
    cancel();
    show([]);
  }

  function ask() {
    pending = new AbortController();
    fetch(`${input.dataset.suggest}?${new URLSearchParams({ q: input.value.slice(0, 200) })}`, pending)
      .then((response) => (response.ok ? response.json() : []))
      .then(show, () => {}); // Overtaken by more typing, or offline.
  }

  input.addEventListener("input", () => {
    cancel();
    choose(-1);
    timer = setTimeout(ask, PAUSE_MS);
  });
  input.addEventListener("blur", close);
  list.addEventListener("mousedown", (event) => event.preventDefault()); // Keeps the focus.
  input.addEventListener("keydown", (event) => {
    if (list.hidden || event.isComposing) return;
    const stops = found.length + 1; // The box itself is one.
    if (event.key === "ArrowDown") choose(((chosen + 2) % stops) - 1);
    else if (event.key === "ArrowUp") choose(((chosen + stops) % stops) - 1);
    else if (event.key === "Escape") close();
    else if (event.key === "Enter" && chosen >= 0) location.assign(found[chosen].url);
    else return;
    event.preventDefault();
  });
}

// The treemap zooms in place. The address follows, so Back zooms out.
function zoomInPlace(map) {
  async function load(url) {
    const response = await fetch(url).catch(() => null);
    if (!response?.ok) return location.assign(url);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    map.replaceChildren(...page.getElementById(map.id).children);
    map.classList.add("zoomed");
    map.querySelector("h2").focus();
  }

  let shown = location.search;
  function follow() {
    if (shown === location.search) return;
    shown = location.search;
    load(location.href);
  }

  map.addEventListener("click", (event) => {
    const link = event.target.closest("a[data-zoom]");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    history.pushState(null, "", link.pathname + link.search);
    follow();
  });
  addEventListener("popstate", follow);
}

// The clipboard is closed to plain http, so there the text is only selected.
function copyWith(button) {
  const text = document.getElementById(button.dataset.copy);
  button.hidden = false;
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(text.textContent);
      button.textContent = "Copied";
    } catch {
      getSelection().selectAllChildren(text);
      button.textContent = "Selected";
    }
  });
}

function closeWhenLeft(menu) {
  for (const type of ["click", "focusin"]) {
    addEventListener(type, (event) => (menu.open &&= menu.contains(event.target)));
  }
  menu.addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    menu.open = false;
    menu.querySelector("summary").focus();
  });
}

// The second click of a double click may land on the next page, where Hide has become Unhide.
function ignoreSecondClick(button) {
  button.addEventListener("click", (event) => event.detail > 1 && event.preventDefault());
}

document.querySelectorAll("form[method=post] button").forEach(ignoreSecondClick);
document.querySelectorAll("[data-suggest]").forEach(suggestFor);
document.querySelectorAll("#map").forEach(zoomInPlace);
document.querySelectorAll("[data-copy]").forEach(copyWith);
document.querySelectorAll(".menu").forEach(closeWhenLeft);
