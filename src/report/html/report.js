"use strict";
// Text from the data reaches the page only as text nodes and as `title` attributes.

const CELLS_AT_ONCE = 3200;
const CONTEXT = 3;
const LARGEST_DIFF = 4e6;

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const columns = new Map(data.columns.map((column) => [column.place, column]));
const number = (value) => String(Math.round(value * 1e4) / 1e4);

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter(Boolean));
  return element;
}

// Answers

function unpack([column, verdict, score, mistake, fixtures, texts]) {
  const [starter, origin, message, hint, failures, code] = texts;
  const isCut = texts.includes(null);
  return { column, verdict, score, mistake, fixtures, starter, origin, message, hint, failures, code, isCut };
}

const linesOf = (text) => (data.texts[text] ?? []).map((line) => data.lines[line]);
const textOf = (text) => linesOf(text).join("\n");

function badge(verdict) {
  return make("span", { className: `sign ${verdict}`, role: "img", ariaLabel: verdict }, data.signs[verdict]);
}

/** Each line as [mark, text], by the longest common subsequence. */
function diff(before, after) {
  const width = after.length + 1;
  if (before.length * width > LARGEST_DIFF) {
    return [...before.map((line) => ["-", line]), ...after.map((line) => ["+", line])];
  }
  const common = new Uint16Array((before.length + 1) * width);
  for (let i = before.length - 1; i >= 0; i--) {
    for (let j = after.length - 1; j >= 0; j--) {
      const at = i * width + j;
      common[at] = before[i] === after[j] ? common[at + width + 1] + 1 : Math.max(common[at + width], common[at + 1]);
    }
  }
  const lines = [];
  for (let i = 0, j = 0; i < before.length || j < after.length; ) {
    const at = i * width + j;
    if (before[i] === after[j]) {
      lines.push([" ", before[i++]]);
      j++;
    } else if (j === after.length || (i < before.length && common[at + width] >= common[at + 1])) {
      lines.push(["-", before[i++]]);
    } else {
      lines.push(["+", after[j++]]);
    }
  }
  return lines;
}

function diffView(before, after) {
  const lines = diff(before, after);
  const isChange = ([mark]) => mark !== " ";
  if (!lines.some(isChange)) return make("p", {}, "The code is the starter, unchanged.");
  const view = make("pre", { className: "diff", tabIndex: 0 });
  let isSkipping = false;
  lines.forEach(([mark, line], at) => {
    const isNear = lines.slice(Math.max(0, at - CONTEXT), at + CONTEXT + 1).some(isChange);
    if (isNear) view.append(make({ "+": "ins", "-": "del", " ": "span" }[mark], {}, `${mark} ${line}`));
    else if (!isSkipping) view.append(make("span", { className: "dim" }, "  …"));
    isSkipping = !isNear;
  });
  return view;
}

function facts({ origin, fixtures }) {
  const [visible, visibleOf, hidden, hiddenOf] = fixtures ?? [];
  const passed = fixtures && `Passed ${visible}/${visibleOf} visible${hiddenOf ? ` and ${hidden}/${hiddenOf} hidden` : ""} fixtures`;
  return [textOf(origin), passed].filter(Boolean).join(" · ");
}

/** An example shows only its first failing fixture, and its hint is already on the page. */
function answerView(answer, isExample) {
  const view = make("div", {}, make("p", { className: "dim" }, facts(answer)));
  const words = (text) => make("pre", { className: "words", tabIndex: 0 }, text);
  const part = (title, content) => view.append(make("h4", {}, title), content);
  const [code, starter] = [linesOf(answer.code), linesOf(answer.starter)];
  const [hint, message, failures] = [answer.hint, answer.message, answer.failures].map(textOf);
  if (answer.isCut) view.append(make("p", { className: "notice" }, "Some of this is left out, to keep the file small."));
  if (code.at(-1)?.endsWith("…")) view.append(make("p", { className: "notice" }, "The code is long, and only its start is here."));
  if (hint && !isExample) view.append(make("p", { className: "hint" }, `Hint: ${hint}`));
  if (message && answer.verdict !== "pass" && !(isExample && failures)) part("Message", words(message));
  if (code.length && starter.length) part("Changes from the starter", diffView(starter, code));
  if (failures && isExample) part("The first failing fixture", words(failures.split(/\n\n(?=variant )/)[0]));
  else if (failures) part("The first failing fixtures", words(failures));
  if (code.length) {
    const whole = make("pre", { className: "code", tabIndex: 0 }, code.join("\n"));
    view.append(make("details", { open: !starter.length }, make("summary", {}, "The code"), whole));
  } else if (answer.fixtures && !answer.isCut) {
    view.append(make("p", { className: "dim" }, "Its source is not in this report."));
  }
  return view;
}

// Students

const students = data.students.map((student) => {
  const answers = student.answers.map(unpack);
  const label = student.name ?? student.id;
  const words = [label, student.id, student.late ? "late" : "", ...new Set(answers.map((answer) => answer.verdict))];
  const cells = new Map(answers.map((answer) => [answer.column, answer]));
  return { ...student, answers, label, cells, words: fold(words.join(" ")) };
});
const hasNames = students.some((student) => student.name !== null);
const rowsAtOnce = Math.max(30, Math.floor(CELLS_AT_ONCE / (columns.size + 4)));
const table = { order: students, filter: null, rows: rowsAtOnce };

/** So that "zoe" finds "Zoë". */
function fold(text) {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
}

function openStudent(student, chosen) {
  const total = student.total === null ? "not known yet" : `${number(student.total)} of ${data.most}`;
  const about = [student.name && student.id, student.late && "late", total].filter(Boolean).join(" · ");
  byId("student-name").replaceChildren(make("bdi", {}, student.label), " ", make("small", { className: "dim" }, about));
  const cards = student.answers.map((answer) => {
    const { id, weight } = columns.get(answer.column);
    const points = answer.score === null ? "" : `, ${number(answer.score * weight)} of ${number(weight)}`;
    const summary = make("summary", {}, badge(answer.verdict), " ", make("b", {}, id), ` ${answer.verdict}${points}`);
    const open = chosen ? answer === chosen : !["pass", "missing"].includes(answer.verdict);
    return make("details", { className: "card", open }, summary, answerView(answer, false));
  });
  byId("answers").replaceChildren(...cards);
  byId("student").showModal();
  byId("student").scrollTop = 0;
  cards[student.answers.indexOf(chosen)]?.scrollIntoView();
}

function rowOf(student) {
  const cells = data.columns.map(({ place, id, weight }) => {
    const answer = student.cells.get(place);
    const verdict = answer?.verdict ?? "missing";
    const partial = answer?.score > 0 && answer.score < 1 && ` ${Math.round(answer.score * weight * 100) / 100}`;
    return make("td", { className: "case", title: `${id}: ${verdict}`, answer }, badge(verdict), partial);
  });
  return make(
    "tr",
    { onclick: (event) => openStudent(student, event.target.closest("td")?.answer) },
    make("th", { className: "text", scope: "row" }, make("button", { className: "plain" }, student.label)),
    hasNames && make("td", { className: "text dim" }, student.id),
    make("td", { className: "text" }, student.late && "late"),
    make("td", {}, student.total === null ? "not known" : number(student.total)),
    ...cells,
  );
}

function showStudents() {
  const terms = fold(byId("search").value).split(/\s+/);
  const found = table.order.filter(
    (student) => terms.every((term) => student.words.includes(term)) && (table.filter?.(student) ?? true),
  );
  const rows = found.slice(0, table.rows).map((student) => (student.row ??= rowOf(student)));
  byId("table").tBodies[0].replaceChildren(...rows);
  byId("found").textContent = `${found.length} of ${students.length}`;
  byId("more").hidden = found.length <= table.rows;
  byId("more").textContent = `Show more (${found.length - rows.length} left)`;
  byId("filter").hidden = !table.filter;
}

function sortBy(heading, key) {
  const sign = heading.ariaSort === "ascending" ? -1 : 1;
  for (const other of heading.parentNode.children) other.ariaSort = null;
  heading.ariaSort = sign > 0 ? "ascending" : "descending";
  const { compare } = new Intl.Collator(undefined, { numeric: true });
  const keyed = students.map((student) => [key(student), student]);
  keyed.sort(([a], [b]) => sign * (typeof a === "string" ? compare(a, b) : a - b));
  table.order = keyed.map(([, student]) => student);
  showStudents();
}

/** By score, and then by verdict, so that like verdicts lie together. */
function rankOf(answer) {
  return (answer?.score ?? -1) - Object.keys(data.signs).indexOf(answer?.verdict) * 1e-9;
}

function setUpTable() {
  const heading = (title, className, key) => {
    const cell = make("th", { className, scope: "col", title }, make("button", { className: "plain" }, title));
    cell.onclick = () => sortBy(cell, key);
    byId("table").tHead.rows[0].append(cell);
  };
  heading("Student", "text", (student) => student.label);
  if (hasNames) heading("Id", "text", (student) => student.id);
  heading("Late", "text", (student) => -student.late);
  heading("Total", "", (student) => student.total ?? -1);
  for (const { place, id } of data.columns) heading(id, "case", (student) => rankOf(student.cells.get(place)));
  byId("table").classList.toggle("wide", columns.size > 5);
  byId("search").oninput = showStudents;
  byId("close").onclick = () => byId("student").close();
  byId("more").onclick = () => {
    table.rows += rowsAtOnce;
    showStudents();
  };
  byId("filter").onclick = () => filterBy(null, "");
  showStudents();
}

function filterBy(filter, words) {
  table.filter = filter;
  byId("filter").textContent = `Clear the filter: ${words}`;
  byId("search").value = "";
  showStudents();
  byId("search").focus();
  byId("students").scrollIntoView();
}

// Mistakes

function showExample(details) {
  const example = data.examples[details.dataset.example];
  const answer = unpack(example.answer);
  if ("students" in details.dataset) {
    const mistakes = new Set(example.mistakes);
    const isAlike = (other) => other.column === answer.column && mistakes.has(other.mistake);
    const words = `${columns.get(answer.column).id}, ${details.firstElementChild.textContent}`;
    const onclick = () => filterBy((student) => student.answers.some(isAlike), words);
    details.append(make("p", {}, make("button", { onclick }, "List these students")));
  }
  if (answer.verdict !== "missing") {
    details.append(make("h4", {}, "For example, ", make("bdi", {}, example.who)), answerView(answer, true));
  }
}

for (const details of document.querySelectorAll("[data-example]")) {
  details.addEventListener("toggle", () => showExample(details), { once: true });
  // An open card takes a row of its own, which may move it.
  details.addEventListener("toggle", () => details.firstElementChild.scrollIntoView({ block: "nearest" }));
}
if (byId("table")) setUpTable();
