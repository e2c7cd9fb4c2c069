// A click on a heading sorts its table: by data-value or the number that a cell starts with, else as text.
for (const heading of document.querySelectorAll("table.sortable thead th")) {
  const button = document.createElement("span"); // a <button> is blank in a heading that print repeats
  button.role = "button";
  button.tabIndex = 0;
  button.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    button.click();
  });
  button.append(...heading.childNodes);
  heading.append(button);
  heading.addEventListener("click", () => {
    const table = heading.closest("table");
    const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const collator = new Intl.Collator(undefined, { numeric: true });
    const entries = [...table.tBodies[0].rows].map((row) => {
      const cell = row.cells[heading.cellIndex];
      const text = cell.dataset.value ?? cell.textContent;
      return { row, text, number: cell.tagName === "TD" ? parseFloat(text) : NaN };
    });
    // Cells without a number go last in both directions.
    entries.sort((a, b) =>
      isNaN(a.number) - isNaN(b.number) ||
      sign * (a.number - b.number || collator.compare(a.text, b.text)));
    for (const entry of entries) table.tBodies[0].append(entry.row);
  });
}

// Paper cannot be clicked, so what is folded is printed open, unless it is a long list.
let folded = [];
addEventListener("beforeprint", () => {
  folded = [...document.querySelectorAll("details:not([open], .long, .screen-only)")];
  for (const details of folded) details.open = true;
});
addEventListener("afterprint", () => {
  for (const details of folded) details.open = false;
});
