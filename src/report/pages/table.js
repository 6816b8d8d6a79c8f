// Sorts and filters the tables of students. The page is complete without it.
"use strict";

/** @param {HTMLTableElement} table @param {HTMLInputElement} filter @param {HTMLOutputElement} count */
function enliven(table, filter, count) {
  const body = table.tBodies[0];
  const rows = Array.from(body.rows, (row) => {
    const cells = Array.from(row.cells, (cell) => (cell.textContent || "").trim());
    return { row, cells, words: cells.join(" ").toLowerCase() };
  });
  const headings = Array.from(table.rows[0].cells);
  const collator = new Intl.Collator(undefined, { numeric: true });

  /**
   * An empty score sorts below 0.
   * @param {string} text
   */
  const number = (text) => (Number.isNaN(parseFloat(text)) ? -1 : parseFloat(text));

  headings.forEach((heading, column) => {
    const button = heading.querySelector("button");
    if (!button) return;
    button.addEventListener("click", () => {
      const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
      headings.forEach((other) => other.removeAttribute("aria-sort"));
      heading.setAttribute("aria-sort", sign === 1 ? "ascending" : "descending");
      const isNumeric = heading.classList.contains("number");
      rows.sort((one, other) => {
        const [a, b] = [one.cells[column], other.cells[column]];
        return sign * (isNumeric ? number(a) - number(b) : collator.compare(a, b));
      });
      // Emptying the table first spares the browser a removal for each row.
      body.textContent = "";
      body.append(...rows.map(({ row }) => row));
    });
  });

  filter.addEventListener("input", () => {
    const wanted = filter.value.toLowerCase().split(/\s+/);
    for (const { row, words } of rows) {
      row.hidden = !wanted.every((word) => words.includes(word));
    }
    count.value = `${rows.filter(({ row }) => !row.hidden).length} of ${rows.length}`;
  });
}

document.querySelectorAll("section").forEach((section) => {
  const table = section.querySelector("table.students");
  const filter = section.querySelector("input");
  const count = section.querySelector("output");
  if (table instanceof HTMLTableElement && filter && count) enliven(table, filter, count);
});
