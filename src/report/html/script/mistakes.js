
// The groups of mistakes

/** Each group by its key. */
const groups = new Map();
/** The students' groups, by a case's column and the number of a mistake. */
const groupOfMistake = new Map();
for (const details of document.querySelectorAll("[data-example]")) {
  const example = data.examples[details.dataset.example];
  const answer = unpack(example.answer);
  const words = details.querySelector("summary .what").textContent;
  const group = { key: details.dataset.key, details, example, answer, words };
  groups.set(group.key, group);
  if ("students" in details.dataset) {
    for (const mistake of example.mistakes) groupOfMistake.set(`${answer.column} ${mistake}`, group);
  }
}

/** Fills in a group the first time that it is opened. */
function showExample(group) {
  const { key, details, example, answer } = group;
  if (group.isFilledIn) return;
  group.isFilledIn = true;
  if ("students" in details.dataset) {
    const place = new URLSearchParams({ view: "students", mistake: key, search: "" });
    details.append(make("p", {}, make("a", { className: "list", href: `#${place}` }, "List these students")));
  }
  if (answer.verdict === "missing" && !("unusable" in details.dataset)) return;
  let who = make("bdi", {}, example.who);
  if (example.student !== null) {
    who = studentLink(data.students[example.student].id, columns.get(answer.column).id, who);
  }
  details.append(make("h4", {}, "For example, ", who), answerView(answer, true));
}
