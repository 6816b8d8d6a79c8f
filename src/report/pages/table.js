// Sorts and filters the class page's tables, and remembers the reader's place. The page is
// complete without it.
"use strict";

/**
 * @typedef {object} Order
 * @property {number} column
 * @property {number} sign
 *
 * @typedef {object} View
 * @property {string} words
 * @property {string} tag
 * @property {(Order | null)[]} orders For each table
 * @property {boolean[]} open For each fold
 * @property {number} top
 * @property {number} link The one that has the focus
 */

const KEY = `c4grade ${location.pathname}`;
/** Letters that Unicode does not split into a plain letter and an accent. */
const PLAIN = new Map(Object.entries({ ø: "o", ł: "l", đ: "d", ð: "d", ı: "i", ß: "ss", æ: "ae", œ: "oe", þ: "th" }));
const collator = new Intl.Collator(undefined, { numeric: true });

const form = document.forms[0];
const wordsField = /** @type {HTMLInputElement} */ (form.querySelector("input"));
const tagField = /** @type {HTMLSelectElement} */ (form.querySelector("select"));
const count = /** @type {HTMLOutputElement} */ (form.querySelector("output"));
const printedNote = /** @type {HTMLElement} */ (document.getElementById("filtered"));
const tables = Array.from(document.querySelectorAll("table")).filter((table) => table.matches(".students"));
const folds = Array.from(document.querySelectorAll("details"));
const links = Array.from(document.links);
const students = tables.flatMap((table) => Array.from(table.tBodies[0].rows, (row) => {
  const knownAs = plain(row.dataset.knownAs || "");
  const tags = (row.dataset.tags || "").split(" ");
  return { row, knownAs, tags, tagWords: tags.concat(tags.flatMap((tag) => tag.split("-"))) };
}));
const keywords = new Set(["late", "missing", ...students.flatMap((student) => student.tagWords)]);
/** @type {(Order | null)[]} */
const orders = tables.map(() => null);

/** @param {string} text */
function plain(text) {
  const bare = text.toLowerCase().normalize("NFKD").replace(/[\p{M}'’]/gu, "");
  return Array.from(bare, (letter) => PLAIN.get(letter) || letter).join("");
}

/**
 * A status or a mistake is not looked for inside names, nor a short number inside a longer one.
 * @param {typeof students[0]} student @param {string} word
 */
function isFound(student, word) {
  if (keywords.has(word)) return student.tagWords.includes(word) || student.knownAs.split(/[\s,]+/).includes(word);
  if (/^\d\d?$/.test(word)) return new RegExp(`(^|\\D)0*${word}(\\D|$)`).test(student.knownAs);
  if (word.includes(" ")) return ` ${student.knownAs} `.includes(` ${word} `);
  return student.knownAs.includes(word) || (word.includes("-") && student.tags.some((tag) => tag.startsWith(word)));
}

/**
 * A word and a number stay together where they are a name, as a team's is.
 * @param {string} typed
 */
function wordsIn(typed) {
  const phrases = plain(typed).match(/[^\s,()]+ \d+\b|[^\s,()]+/g) || [];
  const isName = (/** @type {string} */ phrase) => students.some((student) => student.knownAs.includes(phrase));
  return phrases.flatMap((phrase) => (isName(phrase) ? [phrase] : phrase.split(" ")));
}

/**
 * A student has a row in each exercise.
 * @param {typeof students} rows
 */
function countOf(rows) {
  return new Set(rows.map(({ row }) => row.dataset.id)).size;
}

function filter() {
  const words = wordsIn(wordsField.value);
  const tag = tagField.value;
  for (const student of students) {
    student.row.hidden = !((!tag || student.tags.includes(tag)) && words.every((word) => isFound(student, word)));
  }
  const isFiltered = words.length > 0 || tag !== "";
  document.body.classList.toggle("filtered", isFiltered);
  count.value = isFiltered ? `${countOf(students.filter(({ row }) => !row.hidden))} of ${countOf(students)}` : "";
  const wanted = [wordsField.value.trim(), tag].filter(Boolean).join(", ");
  printedNote.textContent = `This shows only ${count.value} students, filtered by: ${wanted}`;
}

/**
 * An empty score sorts below 0.
 * @param {HTMLTableCellElement} cell
 */
function numberIn(cell) {
  const number = parseFloat((cell.querySelector("b") || cell).textContent || "");
  return Number.isNaN(number) ? -1 : number;
}

/** @param {number} index @param {Order} order */
function sort(index, order) {
  const { column, sign } = order;
  const headings = Array.from(tables[index].rows[0].cells);
  if (!headings[column]) return;
  orders[index] = order;
  headings.forEach((heading) => heading.removeAttribute("aria-sort"));
  headings[column].setAttribute("aria-sort", sign === 1 ? "ascending" : "descending");
  const isNumeric = headings[column].classList.contains("number");
  const body = tables[index].tBodies[0];
  const rows = Array.from(body.rows, (row) => {
    const cell = row.cells[column];
    return { row, number: numberIn(cell), text: (cell.textContent || "").trim() };
  });
  rows.sort((a, b) => sign * (isNumeric ? a.number - b.number : collator.compare(a.text, b.text)));
  // Emptying the table first spares the browser a removal for each row.
  body.textContent = "";
  body.append(...rows.map(({ row }) => row));
}

/**
 * The plain heading stays for print, where a button is blank on every sheet but the first.
 * @param {HTMLTableElement} table @param {number} index
 */
function addSortButtons(table, index) {
  Array.from(table.rows[0].cells).forEach((heading, column) => {
    if (!heading.querySelector("span")) return;
    const button = document.createElement("button");
    button.textContent = (heading.textContent || "").trim();
    button.addEventListener("click", () => {
      sort(index, { column, sign: heading.getAttribute("aria-sort") === "ascending" ? -1 : 1 });
    });
    heading.prepend(button);
  });
}

function remember() {
  /** @type {View} */
  const view = {
    words: wordsField.value,
    tag: tagField.value,
    orders,
    open: folds.map((fold) => fold.open),
    top: scrollY,
    link: links.findIndex((link) => link === document.activeElement),
  };
  sessionStorage.setItem(KEY, JSON.stringify(view));
}

function recall() {
  /** @type {View | null} */
  const view = JSON.parse(sessionStorage.getItem(KEY) || "null");
  if (!view) return;
  history.scrollRestoration = "manual";
  wordsField.value = view.words;
  tagField.value = view.tag;
  view.orders.slice(0, tables.length).forEach((order, index) => order && sort(index, order));
  folds.forEach((fold, index) => (fold.open = Boolean(view.open[index])));
  filter();
  scrollTo(0, view.top);
  if (links[view.link]) links[view.link].focus({ preventScroll: true });
}

form.hidden = false;
tables.forEach(addSortButtons);
form.addEventListener("input", () => {
  filter();
  scrollTo(0, 0);
});
form.addEventListener("reset", () => setTimeout(filter));
form.addEventListener("submit", (event) => event.preventDefault());
wordsField.addEventListener("keydown", (event) => {
  const first = document.querySelector(".students tbody tr:not([hidden]) a");
  if (event.key !== "Enter" || !(first instanceof HTMLElement)) return;
  event.preventDefault();
  first.focus();
});
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === wordsField) return;
  event.preventDefault();
  wordsField.focus();
  wordsField.select();
});
// Paper cannot be unfolded.
addEventListener("beforeprint", () => {
  const closed = folds.filter((fold) => !fold.open && !fold.matches(".cluster"));
  closed.forEach((fold) => (fold.open = true));
  addEventListener("afterprint", () => closed.forEach((fold) => (fold.open = false)), { once: true });
});
// These come last, since a browser may be set to refuse storage. A browser puts its own idea of
// the fields back after the script has run, and before the page is shown.
addEventListener("pagehide", remember);
addEventListener("pageshow", recall);
