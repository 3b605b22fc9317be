
// The reader's place. It lives in the URL's fragment, so that Back, a reload and a copied link keep it.
//
//   view     the id of the section that the reader went to
//   open     the key of a `details` element that is open; there may be several
//   search   the text in the search box
//   mistake  the key of the mistake whose students are listed
//   sort     the column that the students are sorted by, after a `-` if that is downwards
//   rows     how many students are listed, after "Show more"
//   student  the id of the student whose answers are open
//   case     the id of the one answer of theirs that is unfolded

/** A fragment such as `#students` is short for `#view=students`. */
function readPlace(fragment = location.hash) {
  const text = fragment.slice(1);
  return new URLSearchParams(text && !text.includes("=") ? `view=${text}` : text);
}

/** Changes some parts of the place, and shows it. An empty value removes its part. */
function goTo(changes, { isNewStep = true } = {}) {
  const place = readPlace();
  for (const [part, values] of Object.entries(changes)) {
    place.delete(part);
    for (const value of [values].flat().filter(Boolean)) place.append(part, value);
  }
  if (String(place) === String(readPlace())) return;
  // A state marks the steps that the page made itself. The browser restores their scrolling.
  history[isNewStep ? "pushState" : "replaceState"]({}, "", `#${place}`);
  showPlace();
}

function studentLink(id, caseId, ...children) {
  const place = new URLSearchParams({ student: id, ...(caseId && { case: caseId }) });
  return make("a", { href: `#${place}` }, ...children);
}
