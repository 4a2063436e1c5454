"use strict";
// A page is whole without this script. It adds the theme switch and the Copy buttons.

document.documentElement.classList.add("scripted");

document.addEventListener("click", async ({target}) => {
  if (target.matches(".theme")) {
    const root = document.documentElement.dataset;
    const dark = root.theme ? root.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    root.theme = dark ? "light" : "dark";
  } else if (target.matches(".copy")) {
    const statement = target.parentNode.querySelector(".statement");
    getSelection().selectAllChildren(statement);
    try {
      await navigator.clipboard.writeText(statement.textContent);
      target.textContent = "Copied";
    } catch {
      // A page that is served without TLS gets no clipboard.
      target.textContent = "Press Ctrl+C";
    }
    target.onblur = () => target.textContent = "Copy";
  }
});
