// The keys and buttons of the Titles page. The server draws every row, also after a change.

const list = document.getElementById("titles");
const search = document.querySelector("[name=q]");
const told = document.getElementById("told");
const undoButton = document.getElementById("undo");

const changes = []; // that can be undone, the last at the end
let isSaving = false;

const allRows = () => [...list.querySelectorAll(".title-row")];
const currentRow = () => list.querySelector(".current");
const editorOf = (row) => row.querySelector(".editor");

function select(row) {
  currentRow()?.classList.remove("current");
  row?.classList.add("current");
}

function focusRow(row) {
  select(row);
  row.focus({ preventScroll: true });
  row.scrollIntoView({ block: "nearest" });
}

function move(step) {
  const rows = allRows();
  const row = rows[rows.indexOf(currentRow()) + step];
  if (row) focusRow(row);
}

function tell(text, { failed = false } = {}) {
  told.textContent = text;
  told.classList.toggle("failed", failed);
  undoButton.hidden = changes.length === 0;
  undoButton.querySelector("span").textContent = changes.at(-1)?.id ?? "";
}

function openEditor(row) {
  const editor = editorOf(row);
  if (!editor) return;
  const field = editor.elements.title;
  editor.hidden = false;
  field.focus();
  field.setSelectionRange(field.value.length, field.value.length);
  row.scrollIntoView({ block: "nearest" });
}

function askForReason(editor, isAsked) {
  editor.querySelector(".reason").hidden = !isAsked;
  editor.elements.reason.disabled = !isAsked;
}

function closeEditor(row) {
  const editor = editorOf(row);
  editor.reset();
  editor.hidden = true;
  askForReason(editor, false);
  editor.querySelector(".error").textContent = "";
  focusRow(row);
}

// The server refuses a change unless all of these still hold.
function identify(row) {
  const { task, output } = list.dataset;
  const { number, source, seen } = row.dataset;
  return { task, output, number, source, seen };
}

async function ask(address, options) {
  const reply = await fetch(address, options).catch(() => null);
  if (!reply) return { error: "The site did not answer, so this may not be saved. Try again." };
  return reply.json().catch(() => ({ error: `Not saved: the site answered with the error ${reply.status}.` }));
}

function replaceRow(row, html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  const fresh = template.content.firstElementChild;
  const wasCurrent = row === currentRow();
  const hadFocus = row.contains(document.activeElement);
  row.replaceWith(fresh);
  if (wasCurrent) select(fresh);
  if (hadFocus) fresh.focus({ preventScroll: true });
  return fresh;
}

// Rows with the same source have one pin. One that is being edited keeps its text.
async function updateTwins(row) {
  const twins = allRows().filter((other) => other !== row && other.dataset.source === row.dataset.source);
  for (const twin of twins.filter((other) => editorOf(other)?.hidden)) {
    const answer = await ask(`/titles/row?${new URLSearchParams(identify(twin))}`);
    if (answer.row) replaceRow(twin, answer.row);
  }
}

function updateCounts(pinned) {
  document.getElementById("pinned").textContent = pinned.toLocaleString("en");
  if (!list.dataset.total) return;
  document.getElementById("found").textContent = (list.dataset.total - pinned).toLocaleString("en");
}

// Gives the server's answer, and the row as it is then.
async function send(action, row, fields = {}) {
  isSaving = true;
  row.ariaBusy = "true";
  const body = new URLSearchParams({ ...identify(row), ...fields });
  const answer = await ask(`/titles/${action}`, { method: "POST", body });
  row.ariaBusy = null;
  if (answer.row) {
    row = replaceRow(row, answer.row);
    updateCounts(answer.pinned);
    await updateTwins(row);
  }
  if (answer.ticket) changes.push({ number: row.dataset.number, id: row.dataset.id, ticket: answer.ticket });
  isSaving = false;
  return { answer, row };
}

async function save(sent) {
  const typed = Object.fromEntries(new FormData(editorOf(sent)));
  const { answer, row } = await send("pin", sent, typed);
  if (answer.error) return showRefusal(row, answer, typed);
  tell(`Pinned the title of ${row.dataset.id}.`);
  if (row !== currentRow()) return;
  focusRow(row);
  move(1);
}

function showRefusal(row, answer, typed) {
  const editor = editorOf(row);
  if (answer.row) editor.elements.title.value = typed.title; // the row is a new one
  editor.querySelector(".error").textContent = answer.error;
  if (answer.needs_reason) askForReason(editor, true);
  tell(`The title of ${row.dataset.id} was not saved.`, { failed: true });
  openEditor(row);
}

function accept(row) {
  if (!row.querySelector("[data-action=accept]")) return;
  const editor = editorOf(row);
  // A half-written correction is not the title as it is, and a shortened title has to be confirmed.
  if (!editor.hidden || editor.elements.is_full) return openEditor(row);
  save(row);
}

async function unpin(sent) {
  if (!sent.querySelector("[data-action=unpin]")) return;
  const { answer, row } = await send("unpin", sent);
  tell(answer.error ?? `Unpinned the title of ${row.dataset.id}.`, { failed: Boolean(answer.error) });
}

async function undo() {
  const change = changes.pop();
  if (!change) return tell("Nothing on this page is left to undo.");
  const changed = allRows().find((row) => row.dataset.number === change.number);
  const { answer, row } = await send("undo", changed, { ticket: change.ticket });
  tell(answer.error ?? `Took back the change to ${row.dataset.id}.`, { failed: Boolean(answer.error) });
  focusRow(row);
}

const ROW_ACTIONS = { accept, unpin, correct: openEditor, cancel: closeEditor };

function act(action) {
  if (isSaving) return;
  if (action === "undo") undo();
  else if (currentRow()) ROW_ACTIONS[action](currentRow());
}

const MOVES = { j: 1, arrowdown: 1, k: -1, arrowup: -1 };
const KEYS = {
  a: () => act("accept"),
  c: () => act("correct"),
  x: () => act("unpin"),
  u: () => act("undo"),
  n: () => document.querySelector("a[rel=next]")?.click(),
  p: () => document.querySelector("a[rel=prev]")?.click(),
  "/": () => search.select(),
};

function onKeyInEditor(event, editor) {
  if (event.key === "Escape") act("cancel");
  if (event.key !== "Enter" || event.target.matches("button")) return;
  event.preventDefault();
  if (!event.repeat) editor.requestSubmit();
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const editor = event.target.closest(".editor");
  if (editor) return onKeyInEditor(event, editor);
  if (event.target.matches("input, select")) {
    if (event.key === "Escape") event.target.blur();
    return;
  }
  const key = event.key.toLowerCase();
  if (key in MOVES) {
    event.preventDefault();
    move(MOVES[key]);
  } else if (key in KEYS) {
    event.preventDefault();
    // A key that is held down must not pin the titles that follow.
    if (!event.repeat) KEYS[key]();
  }
});

list.addEventListener("focusin", ({ target }) => select(target.closest(".title-row")));

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-action]");
  if (!button) return;
  const row = button.closest(".title-row");
  if (row) select(row);
  act(button.dataset.action);
});

// A reason overrules the faults that were shown. Another text is checked first.
list.addEventListener("input", ({ target }) => {
  if (target.name === "title") askForReason(target.form, false);
});

list.addEventListener("submit", (event) => {
  event.preventDefault();
  if (!isSaving) save(event.target.closest(".title-row"));
});

document.querySelector("[name=status]").addEventListener("change", ({ target }) => target.form.requestSubmit());

// A correction that was typed and not saved would be lost.
window.addEventListener("beforeunload", (event) => {
  const fields = [...list.querySelectorAll("textarea")];
  if (isSaving || fields.some((field) => field.value !== field.defaultValue)) event.preventDefault();
});

select(allRows()[0]);
