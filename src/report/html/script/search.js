
// Searching the students

/** Letters that have no accent to take off, as people spell them without a key for them. */
const PLAIN_LETTERS = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ð: "d", þ: "th", ı: "i" };

/** A text's words without case, accents or apostrophes, so that "zoe o'neil" finds "Zoë O’Neil". */
function wordsOf(text) {
  const bare = text.replace(/['’‘ʼʻ`´′]/g, "").normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  return bare.replace(/\P{ASCII}/gu, (letter) => PLAIN_LETTERS[letter] ?? letter).match(/[\p{L}\p{N}]+/gu) ?? [];
}

const phraseOf = (text) => wordsOf(text).join(" ");

/** The phrases that ask for a state and not for a name, each with its test of a student. */
const STATES = new Map();
for (const remark of ["late", "adjusted", "needs a person"]) {
  STATES.set(remark, (student) => remarksOn(student).includes(remark));
}
STATES.set("need a person", STATES.get("needs a person"));
for (const [verdict, words] of Object.entries(data.verdict_words)) {
  const hasVerdict = (student) => student.answers.some((answer) => answer.verdict === verdict);
  STATES.set(phraseOf(verdict), hasVerdict);
  // Not all who have no answer submitted nothing, so those words are looked for among the mistakes.
  if (verdict !== "missing") STATES.set(phraseOf(words), hasVerdict);
}

/** Splits a query into the states that it asks for, and its other words. */
function parseQuery(query) {
  const states = [];
  const others = [];
  const words = wordsOf(query);
  while (words.length) {
    const state = [...STATES.keys()].find((phrase) => `${words.join(" ")} `.startsWith(`${phrase} `));
    if (state) states.push(words.splice(0, state.split(" ").length).join(" "));
    else others.push(words.shift());
  }
  return { states, others };
}

/** All that the page says of a student's mistakes, as words that each follow a space. */
function mistakeWordsOf(student) {
  const texts = student.answers.flatMap((answer) => [answer.group?.words ?? "", textOf(answer.behaviour)]);
  return texts.map((text) => ` ${phraseOf(text)}`).join(" |");
}

/**
 * The students whom a query finds, in the order given.
 *
 * A state such as "late" finds a name only if it is a whole word of it. Other words are looked for in
 * names and ids. If that finds nobody, the query is looked for in the descriptions of mistakes.
 */
function search(candidates, query) {
  const { states, others } = parseQuery(query);
  const inState = candidates.filter((student) =>
    states.every((state) => STATES.get(state)(student) || student.nameWords.includes(state)),
  );
  if (!others.length) return inState;
  const named = inState.filter((student) => others.every((word) => student.nameWords.join(" ").includes(word)));
  if (named.length) return named;
  const withMistake = (among, phrase) =>
    among.filter((student) => (student.mistakeWords ??= mistakeWordsOf(student)).includes(` ${phrase}`));
  // A description may have a state's word in it, as "returns a wrong value" does.
  const described = withMistake(candidates, phraseOf(query));
  return described.length ? described : withMistake(inState, others.join(" "));
}
