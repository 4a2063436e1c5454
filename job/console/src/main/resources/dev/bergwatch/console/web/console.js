
// A page that asks for it is fetched again every few seconds. Its new content is the server's own
// markup, in which a table's text is already escaped.
const REFRESH_MS = 5000;

async function refresh() {
  const offline = document.getElementById("offline");
  try {
    const response = await fetch(location.href, {signal: AbortSignal.timeout(4 * REFRESH_MS)});
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    offline.hidden = response.ok;
    // Not under someone who is selecting text.
    if (response.ok && getSelection().isCollapsed) {
      replaceContent(page.querySelector("main"));
    }
  } catch {
    offline.hidden = false;
  }
}

// The keyboard's focus stays on the same link, or near it if that has gone.
function replaceContent(next) {
  const main = document.querySelector("main");
  const focused = main.contains(document.activeElement) && document.activeElement;
  const section = focused && focused.closest("section")?.id;
  const place = focused && [...main.querySelectorAll("a")].filter(link => link.href === focused.href).indexOf(focused);
  main.replaceChildren(...next.childNodes);
  if (focused) {
    const same = [...main.querySelectorAll("a")].filter(link => link.href === focused.href);
    (same[place] ?? same[0] ?? document.getElementById(section)?.querySelector("a"))?.focus({preventScroll: true});
  }
}

async function keepFresh() {
  if (!document.hidden) {
    await refresh();
  }
  setTimeout(keepFresh, REFRESH_MS);
}

addEventListener("DOMContentLoaded", () => {
  if (document.querySelector("[data-refresh]")) {
    setTimeout(keepFresh, REFRESH_MS);
  }
});

// A search gets a short address, and says that it is under way.
addEventListener("formdata", ({formData}) => {
  [...formData].filter(([, value]) => value.trim() === "").forEach(([name]) => formData.delete(name));
});
addEventListener("submit", () => document.documentElement.classList.add("loading"));
addEventListener("pageshow", () => document.documentElement.classList.remove("loading"));
