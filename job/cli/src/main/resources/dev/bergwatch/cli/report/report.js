"use strict";
// The page is whole without this script. It adds the theme switch, and search and paging for long
// tables. It only moves the page's own elements about, and never turns text into markup.
const PAGE_ROWS = 100;
const SEARCH_FROM_ROWS = 13;

function add(parent, tag, properties) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function enhance(pane) {
  const body = pane.querySelector("tbody");
  const rows = [...body.rows];
  if (rows.length < SEARCH_FROM_ROWS) {
    return;
  }
  const labelsOf = row => (row.dataset.labels || "").split(" ").filter(Boolean);
  const tools = add(pane.parentNode, "div", {className: "tools"});
  pane.before(tools);
  const search = add(tools, "input", {type: "search", placeholder: "Search", ariaLabel: "Search"});
  const chips = [...new Set(rows.flatMap(labelsOf))].sort().map(label =>
      add(tools, "button", {className: label, value: label, textContent: label, ariaPressed: "false"}));
  const place = add(tools, "output");
  const hidden = rows.length <= PAGE_ROWS;
  const previous = add(tools, "button", {textContent: "Previous", hidden});
  const next = add(tools, "button", {textContent: "Next", hidden});
  let from = 0;

  function show(start) {
    const text = search.value.toLowerCase();
    const chosen = chips.filter(chip => chip.ariaPressed === "true").map(chip => chip.value);
    const matching = rows.filter(row =>
        (chosen.length === 0 || labelsOf(row).some(label => chosen.includes(label)))
        && (text === "" || row.textContent.toLowerCase().includes(text)));
    const to = Math.min(matching.length, start + PAGE_ROWS);
    const number = value => value.toLocaleString("en");
    from = start;
    body.replaceChildren(...matching.slice(from, to));
    place.value = to === 0 ? "No match" : `${number(from + 1)}–${number(to)} of ${number(matching.length)}`;
    previous.disabled = from === 0;
    next.disabled = to === matching.length;
    pane.scrollTop = 0;
  }

  // The timeline links to rows, which may be on another page.
  function reveal(hash) {
    const index = rows.findIndex(row => row.id !== "" && "#" + row.id === hash);
    if (index >= 0) {
      search.value = "";
      chips.forEach(chip => chip.ariaPressed = "false");
      show(index - index % PAGE_ROWS);
      rows.forEach((row, at) => row.classList.toggle("found", at === index));
      rows[index].scrollIntoView({block: "center"});
    }
    return index >= 0;
  }

  search.oninput = () => show(0);
  previous.onclick = () => show(from - PAGE_ROWS);
  next.onclick = () => show(from + PAGE_ROWS);
  chips.forEach(chip => chip.onclick = () => {
    chip.ariaPressed = String(chip.ariaPressed !== "true");
    show(0);
  });
  document.addEventListener("click", event => {
    if (event.target.hash && reveal(event.target.hash)) {
      event.preventDefault();
    }
  });
  show(0);
}

document.querySelectorAll(".pane").forEach(enhance);

const theme = document.querySelector(".theme");
theme.hidden = false;
theme.onclick = () => {
  const root = document.documentElement.dataset;
  const dark = root.theme ? root.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.theme = dark ? "light" : "dark";
};
