
// The table of students, and the dialog with one student's answers

const CELLS_AT_ONCE = 3200;

const students = data.students.map((student) => {
  const answers = student.answers.map(unpack);
  for (const answer of answers) {
    answer.group = groupOfMistake.get(`${answer.column} ${answer.mistake}`);
    answer.isAdjusted = student.adjusted.includes(answer.column);
  }
  const label = student.name ?? student.id;
  const cells = new Map(answers.map((answer) => [answer.column, answer]));
  return { ...student, answers, label, cells, nameWords: wordsOf(`${label} ${student.id}`) };
});
const hasNames = students.some((student) => student.name !== null);
const rowsAtOnce = Math.max(30, Math.floor(CELLS_AT_ONCE / (columns.size + 4)));
/** The table's headings by their names in the place, each with its cell and a student's sort key. */
const headings = new Map();

function answerCard(answer, open) {
  const { id, weight } = columns.get(answer.column);
  const points = answer.score === null ? "" : `, ${number(answer.score * weight)} of ${number(weight)}`;
  const summary = make("summary", {}, badge(answer.verdict), " ", make("b", {}, id), ` ${answer.verdict}${points}`);
  if (answer.isAdjusted) summary.append(" (adjusted)");
  return make("details", { className: "card", open }, summary, answerView(answer, false));
}

function openStudent(student, caseId) {
  const total = student.total === null ? "not known yet" : `${number(student.total)} of ${data.most}`;
  const about = [student.name && student.id, student.late && "late", total].filter(Boolean).join(" · ");
  byId("student-name").replaceChildren(make("bdi", {}, student.label), " ", make("small", { className: "dim" }, about));
  const chosen = student.answers.find((answer) => columns.get(answer.column).id === caseId);
  const cards = student.answers.map((answer) =>
    answerCard(answer, chosen ? answer === chosen : !["pass", "missing"].includes(answer.verdict)),
  );
  const notices = student.attention.map((text) => make("p", { className: "notice" }, `Needs a person: ${textOf(text)}`));
  const steps = linesOf(student.adjustments).map((step) => make("div", {}, step));
  if (steps.length) notices.push(make("div", { className: "card" }, make("b", {}, "Adjustments and comments"), ...steps));
  byId("answers").replaceChildren(...notices, ...cards);
  if (!byId("student").open) byId("student").showModal();
  byId("student").scrollTop = 0;
  cards[student.answers.indexOf(chosen)]?.scrollIntoView({ block: "nearest" });
}

/** The words in a student's row that say how they stand apart. A search knows each of them. */
function remarksOn(student) {
  const isAdjusted = student.adjustments !== EMPTY_TEXT;
  return [student.late && "late", isAdjusted && "adjusted", student.attention.length && "needs a person"].filter(Boolean);
}

function rowOf(student) {
  const cells = data.columns.map(({ place, id, weight }) => {
    const answer = student.cells.get(place);
    const verdict = answer?.verdict ?? "missing";
    const showsPoints = answer?.isAdjusted || (answer?.score > 0 && answer.score < 1);
    const points = showsPoints && ` ${Math.round(answer.score * weight * 100) / 100}`;
    return make("td", { className: "case", title: `${id}: ${verdict}`, caseId: id }, badge(verdict), points);
  });
  const onclick = (event) => {
    if (event.target.closest("a")) return;
    goTo({ view: "students", student: student.id, case: event.target.closest("td")?.caseId });
  };
  return make(
    "tr",
    { onclick },
    make("th", { className: "text", scope: "row" }, studentLink(student.id, null, student.label)),
    hasNames && make("td", { className: "text dim" }, student.id),
    make("td", { className: "text" }, remarksOn(student).join(", ")),
    make("td", {}, student.total === null ? "not known" : number(student.total)),
    ...cells,
  );
}

/** The students in the order that `sort` names. This also marks that column's heading. */
function sortedBy(sort) {
  const isDownwards = sort.startsWith("-");
  const heading = headings.get(sort.slice(Number(isDownwards)));
  for (const { cell } of headings.values()) cell.ariaSort = null;
  if (!heading) return students;
  heading.cell.ariaSort = isDownwards ? "descending" : "ascending";
  const { compare } = new Intl.Collator(undefined, { numeric: true });
  const keyed = students.map((student) => [heading.key(student), student]);
  keyed.sort(([a], [b]) => (isDownwards ? -1 : 1) * (typeof a === "string" ? compare(a, b) : a - b));
  return keyed.map(([, student]) => student);
}

const rowsOf = (place) => Number(place.get("rows")) || rowsAtOnce;

function showStudents(place, most = rowsOf(place)) {
  const query = place.get("search") ?? "";
  const group = groups.get(place.get("mistake"));
  let found = search(sortedBy(place.get("sort") ?? ""), query);
  if (group) found = found.filter((student) => student.answers.some((answer) => answer.group === group));
  const rows = found.slice(0, most).map((student) => (student.row ??= rowOf(student)));
  const body = byId("table").tBodies[0];
  // To put back the same rows would lose the focus.
  if (rows.length !== body.rows.length || rows.some((row, at) => row !== body.rows[at])) body.replaceChildren(...rows);
  if (byId("search").value !== query) byId("search").value = query;
  byId("found").textContent = `${found.length} of ${students.length}`;
  byId("more").hidden = found.length <= most;
  byId("more").textContent = `Show more (${found.length - rows.length} left)`;
  byId("filter").hidden = !group;
  byId("filter").textContent = group ? `Clear the filter: ${group.details.closest(".card").dataset.case}, ${group.words}` : "";
}

/** By score, and then by verdict, so that like verdicts lie together. */
function rankOf(answer) {
  return (answer?.score ?? -1) - Object.keys(data.signs).indexOf(answer?.verdict) * 1e-9;
}

function addHeading(name, title, className, key) {
  const cell = make("th", { className, scope: "col", title }, make("button", { className: "plain" }, title));
  cell.onclick = () => goTo({ view: "students", sort: cell.ariaSort === "ascending" ? `-${name}` : name });
  byId("table").tHead.rows[0].append(cell);
  headings.set(name, { cell, key });
}

function setUpTable() {
  addHeading("name", "Student", "text", (student) => student.label);
  if (hasNames) addHeading("id", "Id", "text", (student) => student.id);
  // Those with no remark come last.
  addHeading("remarks", "Remarks", "text", (student) => remarksOn(student).join() || "\uffff");
  addHeading("total", "Total", "", (student) => student.total ?? -1);
  for (const { place, id } of data.columns) {
    addHeading(`case.${id}`, id, "case", (student) => rankOf(student.cells.get(place)));
  }
  byId("table").classList.toggle("wide", columns.size > 5);
  // A whole search is one step for Back, however many keys it takes.
  byId("search").oninput = () =>
    goTo({ view: "students", search: byId("search").value }, { isNewStep: !readPlace().has("search") });
  byId("more").onclick = () => goTo({ view: "students", rows: rowsOf(readPlace()) + rowsAtOnce }, { isNewStep: false });
  byId("filter").onclick = () => {
    goTo({ mistake: null });
    byId("search").focus();
  };
  const closeStudent = () => goTo({ student: null, case: null });
  byId("close").onclick = closeStudent;
  byId("student").onclose = () => byId("student").open || closeStudent();
  addEventListener("beforeprint", () => showStudents(readPlace(), Infinity));
  addEventListener("afterprint", () => showStudents(readPlace()));
}
