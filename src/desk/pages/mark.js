// The marking page's keys and forms. The server draws the page; this posts changes and swaps parts.
(function () {
  "use strict";

  const PARTS = ["top", "list", "source", "side", "dialogs"];
  const POLL_MILLISECONDS = 1500;
  const STOPPED = "c4grade mark has stopped, so nothing more is saved. Start it again.";

  /** @typedef {Record<string, unknown>} Change */

  /** Steps run in the order of their keys, each on the page that the last one left. */
  let queue = Promise.resolve();

  /**
   * What the open form's values are turned into.
   * @type {(values: FormData, button: string) => Change}
   */
  let toChange = () => ({});

  /**
   * The items of the last student who was done, for each tab, since each has its own rubric.
   * @type {Map<string | undefined, (string | undefined)[]>}
   */
  const lastItems = new Map();

  /** @param {string} id */
  function byId(id) {
    return /** @type {HTMLElement} */ (document.getElementById(id));
  }

  /**
   * @param {string} selector
   * @param {ParentNode} within
   * @returns {HTMLElement[]}
   */
  function all(selector, within = document) {
    return Array.from(within.querySelectorAll(selector));
  }

  /**
   * @param {string} selector
   * @param {ParentNode} within
   * @returns {HTMLElement | undefined}
   */
  function one(selector, within = document) {
    return all(selector, within)[0];
  }

  /**
   * @param {HTMLElement | undefined} from
   * @param {string} name The nearest `data-` of this name.
   */
  function data(from, name) {
    return from?.closest(`[data-${name}]`)?.getAttribute(`data-${name}`) ?? undefined;
  }

  /**
   * The present student's and task's, with this path.
   * @param {string} path
   */
  function address(path = "/") {
    const url = new URL(byId("top").dataset.address ?? "", location.href);
    url.pathname = path;
    return url;
  }

  /** @param {unknown} words */
  function say(words) {
    const place = one("dialog[open] .fault") ?? byId("message");
    place.textContent = words instanceof Error ? words.message : String(words);
  }

  /** @param {() => unknown} step */
  function enqueue(step) {
    queue = queue.then(step).then(() => undefined, say);
  }

  /**
   * @param {URL | string} url
   * @param {RequestInit} [options]
   */
  async function request(url, options) {
    const reply = await fetch(url.toString(), options).catch(() => {
      throw new Error(STOPPED);
    });
    const text = await reply.text();
    if (!reply.ok) throw new Error(text);
    return text;
  }

  /**
   * Shows another student, or the same one afresh with their place kept.
   * @param {URL | string} url
   * @param {boolean} isBack Whether the browser's history has moved already.
   */
  async function show(url, isBack = false) {
    const page = new DOMParser().parseFromString(await request(url), "text/html");
    const isSame = page.getElementById("top")?.dataset.paper === byId("top").dataset.paper;
    const cursor = isSame ? all(".line").findIndex((line) => line.matches(".cursor")) : -1;
    // On another student's page, Enter must not press an item that was chosen for this one.
    const focused = one(isSame ? ":focus-visible" : "#top :focus-visible, .steps :focus-visible")?.id;
    const places = PARTS.map((id) => (isSame || id === "list" ? byId(id).scrollTop : 0));
    const folds = isSame ? all("#side details").map((fold) => fold.hasAttribute("open")) : [];
    for (const id of PARTS) replace(byId(id), page.getElementById(id));
    all("#side details").forEach((fold, index) => fold.toggleAttribute("open", folds[index] ?? fold.hasAttribute("open")));
    PARTS.forEach((id, index) => (byId(id).scrollTop = places[index]));
    document.title = page.title;
    history[isSame || isBack ? "replaceState" : "pushState"](null, "", address().toString());
    if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
    all(".line")[cursor]?.classList.add("cursor");
    filterList();
    if (!isSame) arrive();
  }

  /**
   * Of the list, only the rows that differ, since a large class's is slow to lay out.
   * @param {Element} old
   * @param {Element | null} fresh
   */
  function replace(old, fresh) {
    if (!fresh || old.isEqualNode(fresh)) return;
    if (old.id !== "list" || old.children.length !== fresh.children.length) return old.replaceWith(fresh);
    Array.from(fresh.children).forEach((row, index) => replace(old.children[index], row));
  }

  /** Brings the student's row and their suspected line into view. */
  function arrive() {
    const row = one("#list [aria-current]");
    const list = byId("list");
    if (row && (row.offsetTop < list.scrollTop || row.offsetTop > list.scrollTop + list.clientHeight - 40)) {
      list.scrollTop = row.offsetTop - list.clientHeight / 3;
    }
    const line = one(".row.marked")?.parentElement;
    line?.classList.add("cursor");
    // On a narrow screen it is the whole page that scrolls.
    window.scrollTo(0, 0);
    if (line) byId("source").scrollTop = line.offsetTop - byId("source").clientHeight / 2;
  }

  /** @param {Change} change */
  async function post(change) {
    const body = JSON.stringify({ files: byId("top").dataset.files, ...change });
    return request(address("/change"), { method: "POST", body });
  }

  /** @param {Change} change */
  async function save(change) {
    const reply = await post(change);
    await show(address());
    byId("message").textContent = reply.replace(/^Saved\. ?/, "");
  }

  /**
   * The nearest other student in the list who fits, going round.
   * @param {string} selector
   * @param {number} step
   */
  function neighbour(selector, step) {
    const rows = all("#list a");
    if (step < 0) rows.reverse();
    const at = rows.findIndex((row) => row.matches("[aria-current]"));
    const others = [...rows.slice(at + 1), ...rows.slice(0, at)];
    return others.find((row) => !row.hidden && row.matches(selector));
  }

  /**
   * @param {string} selector
   * @param {number} step
   * @param {string} otherwise
   */
  async function goTo(selector, step, otherwise) {
    const row = neighbour(selector, step);
    await show(row?.getAttribute("href") ?? address());
    if (!row) say(otherwise);
  }

  async function repeat() {
    const items = lastItems.get(byId("top").dataset.tab);
    if (!items) return say("Nobody has been done on this tab yet.");
    for (const button of all(".item [aria-pressed]")) {
      const item = data(button, "item");
      if (items.includes(item) !== button.matches("[aria-pressed=true]")) await post({ kind: "toggle", item });
    }
    await show(address());
  }

  async function finish() {
    if (!one("#to-finish")) return goTo("a", 1, "There is nobody else.");
    await post({ kind: "finish" });
    lastItems.set(byId("top").dataset.tab, all(".item [aria-pressed=true]").map((button) => data(button, "item")));
    // Team mates have just been marked too.
    await show(address());
    if (!one(".state.disputed")) await goTo(".open", 1, "Nobody else is left to mark.");
  }

  /**
   * Turns one of the address's options on or off.
   * @param {string} name
   * @param {string} value
   */
  function flip(name, value) {
    const url = address();
    if (url.searchParams.has(name)) url.searchParams.delete(name);
    else url.searchParams.set(name, value);
    /** @type {HTMLInputElement} */ (byId("filter")).value = "";
    return show(url).then(arrive);
  }

  /** @param {number} step */
  function moveCursor(step) {
    const lines = all(".line");
    const at = lines.findIndex((line) => line.matches(".cursor"));
    const next = lines[Math.max(0, Math.min(lines.length - 1, at + step))];
    lines[at]?.classList.remove("cursor");
    next?.classList.add("cursor");
    next?.scrollIntoView({ block: "nearest" });
  }

  /**
   * Without accents or capitals.
   * @param {string | null} text
   */
  function plain(text) {
    return (text ?? "").normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().trim();
  }

  function filterList() {
    const wanted = plain(/** @type {HTMLInputElement} */ (byId("filter")).value);
    for (const heading of all("#list h2")) heading.hidden = wanted !== "";
    for (const row of all("#list a")) {
      const isFound = !wanted || row.classList.contains(wanted) || plain(row.children[0].textContent).includes(wanted);
      if (row.hidden === isFound) row.hidden = !isFound;
    }
  }

  /** @param {string} typed */
  function filterComments(typed) {
    const words = plain(typed).split(/\s+/);
    for (const earlier of all("#reusable button")) {
      earlier.hidden = !words.every((word) => plain(earlier.textContent).includes(word));
    }
  }

  /**
   * @param {string} id
   * @param {string} title
   * @param {Record<string, string | undefined>} values
   */
  function openForm(id, title, values) {
    const dialog = /** @type {HTMLDialogElement} */ (byId(id));
    dialog.querySelector("form")?.reset();
    byId(`${id}-title`).textContent = title;
    for (const [name, value] of Object.entries(values)) {
      /** @type {HTMLInputElement} */ (one(`[name=${name}]`, dialog)).value = value ?? "";
    }
    dialog.showModal();
    say("");
  }

  /**
   * @param {HTMLElement | undefined} place A line, or something in a file.
   * @param {string} [oldText]
   */
  function comment(place, oldText) {
    if (!place?.closest(".graded")) return say("There is no graded program to comment on.");
    const file = Number(data(place, "file"));
    const line = Number(data(place, "line")) || null;
    toChange = (values, button) => {
      const text = button === "remove" ? null : values.get("text");
      const audience = oldText === undefined ? values.get("audience") : undefined;
      const change = { kind: "comment", file, line, text, audience };
      return { ...change, old_text: oldText, is_alone: values.get("audience") !== "copies" };
    };
    byId("remove").hidden = oldText === undefined;
    filterComments("");
    openForm("comment", line ? `Comment on line ${line}` : "Comment on the whole program", { text: oldText });
    for (const choice of all("#comment [data-count]")) {
      const isForChange = choice.dataset.count === "copies";
      const count = Number(data(place, choice.dataset.count ?? "") ?? 0);
      choice.hidden = count < 2 || isForChange !== (oldText !== undefined);
      choice.children[1].textContent = String(count);
      if (isForChange && !choice.hidden) /** @type {HTMLInputElement} */ (choice.children[0]).checked = true;
    }
  }

  /** @param {HTMLElement | undefined} button */
  function editItem(button) {
    const item = data(button, "item");
    const criterion = data(button, "criterion");
    byId("remove-item").hidden = !data(button, "added");
    toChange = (values, pressed) => {
      if (pressed === "remove-item") return { kind: "remove-item", item };
      return { kind: "item", criterion, item, name: values.get("name"), marks: Number(values.get("marks")) };
    };
    const title = `${item ? "Change an item of" : "Add an item to"} ${criterion}`;
    openForm("item", title, { name: data(button, "name"), marks: data(button, "marks") });
  }

  /**
   * @param {FormData} values
   * @param {string} name
   */
  function numberIn(values, name) {
    return values.get(name) ? Number(values.get(name)) : undefined;
  }

  /** @param {string} [file] The index of the one to grade. */
  function settle(file) {
    toChange = (values) => ({
      kind: "settle",
      chosen_file: file === undefined ? null : Number(file),
      is_for_team: values.has("team"),
      adjustment: {
        extension: values.get("extension") || undefined,
        days_late: numberIn(values, "days_late"),
        add: numberIn(values, "add"),
        score: numberIn(values, "score"),
        reason: values.get("reason"),
      },
    });
    byId("amounts").hidden = file !== undefined;
    openForm("settle", file === undefined ? "Extend or adjust" : "Grade this file", {});
  }

  /** Settles the hold on this student's mark. */
  function accept() {
    const reasons = one("#to-accept")?.dataset.reasons?.split(" ");
    const version = all(".version").find((button) => button.closest("section")?.querySelector(".cursor"));
    if (version) {
      const adjustment = { reason: "Staff chose this version" };
      return save({ kind: "settle", chosen_file: Number(data(version, "file")), is_for_team: true, adjustment });
    }
    if (reasons) return save({ kind: "settle", is_for_team: true, adjustment: { accept: reasons } });
    return say(one(".version") ? "Move the cursor into a file first, with J." : "Nothing is held that A could settle.");
  }

  /** @type {Record<string, (button?: HTMLElement) => unknown>} */
  const ACTIONS = {
    toggle: (button) => save({ kind: "toggle", item: data(button, "item") }),
    finish,
    repeat,
    reopen: () => save({ kind: "reopen" }),
    undo: (button) => save({ kind: "undo", adjustment: Number(data(button, "adjustment")), seen_hash: data(button, "hash") }),
    overrule: () => save({ kind: "overrule" }),
    next: () => goTo("a", 1, "There is nobody else."),
    previous: () => goTo("a", -1, "There is nobody else."),
    "next-open": () => goTo(".open", 1, "Nobody else is left to mark."),
    "next-flagged": () => goTo(".flagged", 1, "Nobody else needs a look."),
    names: () => flip("names", "hidden"),
    order: () => flip("order", "class"),
    down: () => moveCursor(1),
    up: () => moveCursor(-1),
    "far-down": () => moveCursor(10),
    "far-up": () => moveCursor(-10),
    comment: () => comment(one(".cursor") ?? one(".line")),
    "comment-on-whole": (button) => comment(button ?? one(".cursor")?.parentElement ?? one(".graded")),
    "edit-comment": (button) => comment(button, data(button, "text")),
    "edit-item": editItem,
    accept,
    settle: () => settle(),
    "choose-file": (button) => settle(data(button, "file")),
    find: () => byId("filter").focus(),
    keys: () => /** @type {HTMLDialogElement} */ (byId("keys")).showModal(),
    close: (button) => button?.closest("dialog")?.close(),
    reuse: (button) => {
      const text = /** @type {HTMLTextAreaElement} */ (one("#comment textarea"));
      text.value = button?.textContent ?? "";
      text.focus();
    },
  };

  /** @type {Record<string, string>} */
  const KEYS = {
    Enter: "finish", r: "repeat", u: "reopen", n: "next-open", f: "next-flagged",
    ArrowRight: "next", ArrowLeft: "previous",
    j: "down", k: "up", J: "far-down", K: "far-up", c: "comment", g: "comment-on-whole",
    a: "accept", s: "settle", h: "names", o: "order", "/": "find", "?": "keys",
  };

  /**
   * Keys that were typed before a form could open are meant for it.
   * @param {string} key
   */
  function press(key) {
    const field = one("dialog[open] :focus, #filter:focus");
    if (field instanceof HTMLTextAreaElement || field instanceof HTMLInputElement) {
      if (key.length === 1) field.value += key;
      return undefined;
    }
    const item = all("[data-key]").find((button) => button.dataset.key === key);
    byId("message").textContent = "";
    return item ? ACTIONS.toggle(item) : ACTIONS[KEYS[key] ?? KEYS[key.toLowerCase()]]?.();
  }

  /**
   * @param {KeyboardEvent} event
   * @param {HTMLElement} target
   */
  function keyInComment(event, target) {
    const stops = all("#comment textarea, #reusable button").filter((stop) => !stop.hidden);
    if (target instanceof HTMLTextAreaElement) {
      if (event.key === "Enter" && !event.shiftKey && !event.isComposing) {
        event.preventDefault();
        target.form?.requestSubmit();
      }
      if (target.selectionEnd < target.value.length) return;
    }
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && stops.includes(target)) stops[stops.indexOf(target) + step]?.focus();
  }

  /** @param {KeyboardEvent} event */
  function keyInFilter(event) {
    if (event.key !== "Enter" && event.key !== "Escape") return;
    const found = event.key === "Enter" && one("#list a:not([hidden])")?.getAttribute("href");
    /** @type {HTMLInputElement} */ (byId("filter")).value = "";
    byId("source").focus();
    enqueue(() => (found ? show(found) : filterList()));
  }

  document.addEventListener("keydown", (event) => {
    const target = /** @type {HTMLElement} */ (event.target);
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (target.closest("#comment[open]")) return keyInComment(event, target);
    if (target.id === "filter") return keyInFilter(event);
    if (one("dialog[open]") || (event.key === "Enter" && target.matches("a, button, summary"))) return;
    if (event.key.length > 1 ? !(event.key in KEYS) : event.key === " " && target.matches("button, summary")) return;
    if (event.key !== " ") event.preventDefault();
    // A held key must not mark the class unread.
    if (!event.repeat || "jkJK".includes(event.key)) enqueue(() => press(event.key));
  });

  document.addEventListener("click", (event) => {
    const target = /** @type {HTMLElement} */ (event.target);
    const link = target.closest("a");
    const button = target.closest("button");
    // After a click, Enter means "done" and not the same button again.
    if (event.detail > 0 && !target.closest("dialog")) (link ?? button)?.blur();
    if (link && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      enqueue(() => show(link.href));
    } else if (button?.dataset.action) {
      const action = ACTIONS[button.dataset.action];
      byId("message").textContent = "";
      if (button.closest("dialog")) action(button);
      else enqueue(() => action(button));
    } else if (target.closest(".row")) {
      one(".cursor")?.classList.remove("cursor");
      target.closest(".line")?.classList.add("cursor");
      const isOnNumber = target.matches(".row") && event.offsetX < 48;
      if (isOnNumber) enqueue(ACTIONS.comment);
    }
  });

  document.addEventListener("input", (event) => {
    if (event.target instanceof HTMLTextAreaElement) filterComments(event.target.value);
    else filterList();
  });

  document.addEventListener("submit", (event) => {
    event.preventDefault();
    const form = /** @type {HTMLFormElement} */ (event.target);
    if (form.matches("[aria-busy]")) return;
    const button = /** @type {Event & {submitter?: HTMLElement | null}} */ (event).submitter;
    const change = toChange(new FormData(form), button?.id ?? "");
    form.setAttribute("aria-busy", "true");
    const dialog = /** @type {HTMLDialogElement} */ (form.closest("dialog"));
    // The next keys are for the page. The form comes back, as it was, if the change is refused.
    dialog.close();
    say(change.kind === "settle" ? "Saving…" : "");
    enqueue(() =>
      save(change)
        .finally(() => form.removeAttribute("aria-busy"))
        .catch((fault) => {
          byId("message").textContent = "";
          if (!dialog.open) dialog.showModal();
          throw fault;
        })
    );
  });

  /** Takes in what has changed elsewhere: a run of `grade`, or another marker's file. */
  async function poll() {
    /** @type {{revision: number, is_published: boolean, trouble: string | null}} */
    const status = await request(address("/status")).then(JSON.parse, (fault) => ({ trouble: fault.message }));
    const progress = status.is_published ? "Saved, and in the reports." : "Saved. Writing the reports…";
    byId("saved").textContent = status.trouble ?? progress;
    byId("saved").className = status.trouble ? "bad" : "soft";
    enqueue(() => {
      const isBehind = status.revision > Number(byId("top").dataset.revision);
      return isBehind && !one("dialog[open]") ? show(address()) : undefined;
    });
    setTimeout(poll, POLL_MILLISECONDS);
  }

  window.addEventListener("popstate", () => {
    const url = location.href;
    enqueue(() => show(url, true));
  });
  history.replaceState(null, "", address().toString());
  arrive();
  poll();
})();
