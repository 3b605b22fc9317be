"use strict";
// Text from the data reaches the page only as text nodes and as `title` attributes, and encoded in
// the fragments of links. The files of this folder are joined into one script, which starts here.

/** The place of the empty text among the data's texts. */
const EMPTY_TEXT = 0;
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
  const [starter, origin, message, hint, behaviour, notes, repair, failures, hiddenFailures, code, reply] = texts;
  const named = { starter, origin, message, hint, behaviour, notes, repair, failures, hiddenFailures, code, reply };
  return { column, verdict, score, mistake, fixtures, ...named, isCut: texts.includes(null) };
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

/** A description of a mistake, with the names between its backticks set as code. */
function behaviourView(behaviour) {
  const parts = behaviour.split("`").map((part, at) => (at % 2 ? make("code", {}, part) : part));
  return make("p", { className: "behaviour" }, "The code ", ...parts, ".");
}

/** An example shows only one failing fixture. Its hint and behaviour are already on the page. */
function answerView(answer, isExample) {
  const view = make("div", {}, make("p", { className: "dim" }, facts(answer)));
  const words = (text) => make("pre", { className: "words", tabIndex: 0 }, text);
  const part = (title, content) => view.append(make("h4", {}, title), content);
  const [code, starter] = [linesOf(answer.code), linesOf(answer.starter)];
  const [hint, message, behaviour, notes] = [answer.hint, answer.message, answer.behaviour, answer.notes].map(textOf);
  const [failures, hiddenFailures, reply] = [answer.failures, answer.hiddenFailures, answer.reply].map(textOf);
  const firstOf = (fixtures) => words(fixtures.split(/\n\n(?=\S)/)[0]);
  if (answer.isCut) view.append(make("p", { className: "notice" }, "Some of this is left out, to keep the file small."));
  if (code.at(-1)?.endsWith("…")) view.append(make("p", { className: "notice" }, "The code is long, and only its start is here."));
  if (behaviour && !isExample) view.append(behaviourView(behaviour));
  if (hint && !isExample) view.append(make("p", { className: "hint" }, `Hint: ${hint}`));
  if (message && answer.verdict !== "pass" && !(isExample && failures)) part("Message", words(message));
  if (notes) part("Notes", words(notes));
  if (textOf(answer.repair)) part("One edit that passes, which the student is not shown", words(textOf(answer.repair)));
  if (reply) part("The reply", words(reply));
  if (code.length && starter.length) part("Changes from the starter", diffView(starter, code));
  if (isExample) {
    if (failures) part("The shortest failing fixture", firstOf(failures));
    else if (hiddenFailures) part("A failing hidden fixture", firstOf(hiddenFailures));
  } else {
    if (failures) part("The shortest failing fixtures", words(failures));
    if (hiddenFailures) {
      const summary = make("summary", {}, "Failing hidden fixtures, which the student is not shown");
      view.append(make("details", { open: !failures }, summary, words(hiddenFailures)));
    }
  }
  if (code.length) {
    const whole = make("pre", { className: "code", tabIndex: 0 }, code.join("\n"));
    view.append(make("details", { open: !starter.length }, make("summary", {}, "The code"), whole));
  } else if (answer.fixtures && !answer.isCut) {
    view.append(make("p", { className: "dim" }, "Its source is not in this report."));
  }
  return view;
}
