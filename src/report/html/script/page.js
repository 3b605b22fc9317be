
// The page as a whole: showing the reader's place, and starting up

const foldables = [...document.querySelectorAll("details[data-key]")];
let shownAnswers = "";

/** Makes the page show the place that its URL names. */
function showPlace() {
  const place = readPlace();
  const open = new Set(place.getAll("open"));
  for (const details of foldables) details.open = open.has(details.dataset.key);
  for (const key of open) if (groups.has(key)) showExample(groups.get(key));
  if (!byId("table")) return;
  showStudents(place);
  const student = students.find(({ id }) => id === place.get("student"));
  const answers = student ? JSON.stringify([student.id, place.get("case")]) : "";
  if (!student) byId("student").close();
  else if (answers !== shownAnswers) openStudent(student, place.get("case"));
  shownAnswers = answers;
}

/** Scrolls to the place's section, and has the keyboard go on from there. */
function scrollToView() {
  const section = byId(readPlace().get("view"));
  if (!section) return;
  section.scrollIntoView();
  section.tabIndex = -1;
  section.focus({ preventScroll: true });
}

/** Follows a link within the page, and keeps the parts of the place that the link does not name. */
function followLink(event) {
  const link = event.target.closest("a[href^='#']");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const changes = Object.fromEntries(readPlace(link.hash));
  // A link to a student names no view, so the section that it is in becomes the view.
  goTo({ view: link.closest("article[id], section[id]")?.id ?? readPlace().get("view"), case: null, ...changes });
  if (changes.view) scrollToView();
}

/** Puts it in the place that the reader has opened or closed a `details` element. */
function noteToggle({ target: details }) {
  if (details.open === readPlace().getAll("open").includes(details.dataset.key)) return;
  const open = foldables.filter((other) => other.open).map((other) => other.dataset.key);
  goTo({ view: details.closest("article[id], section[id]").id, open }, { isNewStep: false });
  // An open card takes a row of its own, which may move it.
  details.firstElementChild.scrollIntoView({ block: "nearest" });
}

/** Keeps whatever gets the focus in a scrolling box from lying under the box's sticky header. */
function keepClearOf(header, box) {
  new ResizeObserver(() => (box.style.scrollPaddingTop = `${header.offsetHeight + 4}px`)).observe(header);
}

/** The same run must give the same bytes, so the date is not in the file. It is the file's own. */
function showDate() {
  const date = new Date(document.lastModified).toLocaleString("en-GB", { dateStyle: "long", timeStyle: "short" });
  byId("date").textContent = `Saved on ${date}`;
}

showDate();
if (byId("table")) setUpTable();
for (const name of document.querySelectorAll("[data-student]")) {
  name.replaceChildren(studentLink(name.dataset.student, null, name.textContent));
}
for (const header of document.querySelectorAll("thead, dialog header")) {
  keepClearOf(header, header.closest(".scroll, dialog"));
}
for (const details of foldables) details.addEventListener("toggle", noteToggle);
addEventListener("click", followLink);
addEventListener("popstate", (event) => {
  showPlace();
  if (!event.state) scrollToView();
});
showPlace();
// After Back or a reload, the browser restores the scrolling itself.
if (performance.getEntriesByType("navigation")[0]?.type === "navigate") scrollToView();
