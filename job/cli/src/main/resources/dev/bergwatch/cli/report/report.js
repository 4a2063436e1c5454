// Search, filters, sorting and paging for a report's tables. It only moves the page's own elements
// about, and never turns text into markup. Rows out of view stay in the page, so all are printed.

const PAGE_ROWS = 100;
const SEARCH_FROM_ROWS = 13;

function add(parent, tag, properties) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

// A heading over figures becomes a button: largest first, then smallest first.
function sortable(pane, onSort) {
  const body = pane.querySelector("tbody");
  const headings = [...pane.querySelectorAll("th")];
  headings.forEach((heading, column) => {
    if (body.rows.length < 2 || !body.querySelector(`td:nth-child(${column + 1})[data-order]`)) {
      return;
    }
    const textContent = heading.textContent;
    heading.replaceChildren();
    add(heading, "button", {textContent, title: "Sort"}).onclick = () => {
      const sign = heading.ariaSort === "descending" ? 1 : -1;
      const order = row => Number(row.cells[column].dataset.order ?? -1);
      headings.forEach(each => each.ariaSort = null);
      heading.ariaSort = sign > 0 ? "ascending" : "descending";
      [...body.rows].sort((a, b) => sign * (order(a) - order(b))).forEach(row => body.append(row));
      onSort();
    };
  });
}

// Returns the function that shows a page of the matching rows.
function searchable(pane) {
  const rows = () => [...pane.querySelector("tbody").rows];
  const labelsOf = row => (row.dataset.labels || "").split(" ").filter(Boolean);
  const tools = add(pane.parentNode, "div", {className: "tools"});
  pane.before(tools);
  const search = add(tools, "input", {type: "search", placeholder: "Search", ariaLabel: "Search"});
  const groups = [...new Set(rows().map(row => row.dataset.group).filter(Boolean))];
  const group = add(tools, "select", {ariaLabel: "Row group", hidden: groups.length < 2});
  group.append(new Option("All row groups", ""), ...groups.map(name => new Option("Row group " + name, name)));
  const chips = [...new Set(rows().flatMap(labelsOf))].sort().map(label =>
      add(tools, "button", {className: label, value: label, textContent: label, ariaPressed: "false"}));
  const place = add(tools, "output");
  const hidden = rows().length <= PAGE_ROWS;
  const previous = add(tools, "button", {textContent: "Previous", hidden});
  const next = add(tools, "button", {textContent: "Next", hidden});
  let from = 0;

  function show(start) {
    const text = search.value.trim().toLowerCase();
    const chosen = chips.filter(chip => chip.ariaPressed === "true").map(chip => chip.value);
    const matching = rows().filter(row =>
        (chosen.length === 0 || labelsOf(row).some(label => chosen.includes(label)))
        && (group.value === "" || row.dataset.group === group.value)
        && (text === "" || row.textContent.toLowerCase().includes(text)));
    const to = Math.min(matching.length, start + PAGE_ROWS);
    const shown = new Set(matching.slice(start, to));
    const number = value => value.toLocaleString("en");
    from = start;
    rows().forEach(row => row.classList.toggle("off", !shown.has(row)));
    place.value = to === 0 ? "No match" : `${number(from + 1)}–${number(to)} of ${number(matching.length)}`;
    previous.disabled = from === 0;
    next.disabled = to === matching.length;
    pane.scrollTop = 0;
  }

  search.oninput = group.onchange = () => show(0);
  previous.onclick = () => show(from - PAGE_ROWS);
  next.onclick = () => show(from + PAGE_ROWS);
  chips.forEach(chip => chip.onclick = () => {
    chip.ariaPressed = String(chip.ariaPressed !== "true");
    show(0);
  });
  // The timeline links to rows, which may be on another page.
  pane.addEventListener("reveal", ({target}) => {
    search.value = "";
    chips.forEach(chip => chip.ariaPressed = "false");
    show(target.sectionRowIndex - target.sectionRowIndex % PAGE_ROWS);
  });
  show(0);
  return show;
}

document.querySelectorAll(".pane").forEach(pane => {
  const show = pane.querySelector("tbody").rows.length < SEARCH_FROM_ROWS ? () => {} : searchable(pane);
  sortable(pane, () => show(0));
});

document.addEventListener("click", event => {
  const row = event.target.matches(".lane a") && document.getElementById(event.target.hash.slice(1));
  if (row) {
    event.preventDefault();
    row.dispatchEvent(new Event("reveal", {bubbles: true}));
    document.querySelector("tr.found")?.classList.remove("found");
    row.classList.add("found");
    row.scrollIntoView({block: "center"});
  }
});
