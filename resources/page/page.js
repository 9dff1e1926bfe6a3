// The page: going from view to view, searching, and the results beside the map.

const data = JSON.parse(part("#data").textContent),
  tables = [];
const map = new WordMap(part("#map"), { pick, open: openWord, openTheme }),
  search = part("#search input");
const analogyBoxes = [...document.querySelectorAll("#analogy input")],
  stepChoice = part("#step select");
let view,
  table,
  saved,
  shown,
  regionLeft,
  metric,
  playing,
  selection = [];

const show = (...parts) => part("#result").replaceChildren(...parts);
const counted = (count) => `${count.toLocaleString("en")} ${table.noun}${count === 1 ? "" : "s"}`;
const isPhone = () => matchMedia("(max-width: 760px)").matches;
const MOST_COMPARED = 8,
  MOST_LISTED = 100;

// It stands beside every answer that was looked for among the page's words.
function caveat() {
  const partial = `From only ${table.words.length.toLocaleString("en")} of the ${counted(table.total)}: the app may find others.`;
  const rounded = "The vectors are rounded, so near ties may change places.";
  return [table.isPartial && partial, table.bytes === 1 && rounded].filter(Boolean).join(" ");
}

// The reader's place in a course and first tries. A browser may refuse to keep them.
const progress = { place: 0, tries: {} },
  progressKey = `wvexplorer ${location.pathname}`;
const questionKey = ({ lesson, title, question }) => `${lesson}\n${title}\n${question?.ask}`;
try {
  Object.assign(progress, JSON.parse(localStorage.getItem(progressKey)));
} catch {}

function keepProgress() {
  try {
    localStorage.setItem(progressKey, JSON.stringify(progress));
  } catch {}
}

// The address holds the step, so that reloading and Back keep the reader's place.
function followAddress() {
  const number = +location.hash.slice(1) - 1;
  go(data.views[number] ? number : 0);
}

function go(number) {
  view = data.views[number];
  table = tables[view.table] ??= new Table(data.tables[view.table]);
  saved = savedPicture(view, table, data.blobs);
  metric = view.metric;
  search.value = "";
  search.placeholder =
    table.noun === "word" ? "A word, two, or king - man + woman" : `Search the ${table.noun}s`;
  stepChoice.value = number;
  progress.place = number;
  part("#previous").disabled = number === 0;
  part("#next").disabled = number === data.views.length - 1;
  const isLast = data.views[number + 1]?.lesson !== view.lesson && !part("#next").disabled;
  part("#next").textContent = isLast ? "Next lesson →" : "Next →";
  part("#lesson").textContent = view.lesson;
  part("#text").innerHTML = view.text; // made by the app, as in questions.js
  part("#about").textContent = table.about;
  part("#analogy").hidden = table.noun !== "word";
  part("#key").open = !isPhone() || view.text !== "";
  ask(part("#question"), view.question, (isRight) => {
    progress.tries[questionKey(view)] ??= isRight;
    showEnding();
  });
  part("#ending").open = !view.question; // it could give the answer away
  showEnding();
  showStills();
  map.chosenColours.clear();
  putUp(saved, view.camera ?? view.home);
  showMap(view.isMap);
  selection = view.selection.map(termNamed).filter(Boolean);
  analogyBoxes.forEach((box, n) => (box.value = view.analogy?.[n] ?? ""));
  if (view.analogy) listAnswers(view.analogy.map(termNamed));
  else listNeighbours();
  for (const each of [document.documentElement, part("main"), part("aside")]) each.scrollTop = 0;
}

function showEnding() {
  const asked = data.views.filter((each) => each.lesson === view.lesson).map(questionKey),
    tried = asked.filter((key) => key in progress.tries),
    right = tried.filter((key) => progress.tries[key]).length;
  const clear = button("Clear", () => {
    for (const key of tried) delete progress.tries[key];
    showEnding();
  });
  if (view.text || view.question) keepProgress();
  part("#ending").hidden = !view.learnt.length;
  part("#ending ul").replaceChildren(...view.learnt.map((text) => element("li", {}, text)));
  const score = `Right at the first try: ${right} of ${tried.length} answered. `;
  part("#ending p").replaceChildren(...(tried.length ? [score, clear] : []));
}

function showStills() {
  const stills = view.stills.map(({ title, width, png }) => {
    const image = element("img", { src: `data:image/png;base64,${png}`, alt: title, width });
    return button(image, ({ currentTarget: box, offsetX }) => {
      const across = offsetX / image.width;
      box.classList.toggle("large");
      box.scrollLeft = across * image.width - box.clientWidth / 2;
    });
  });
  const about = "A picture from the app. Pick a part to enlarge it.";
  if (stills.length) part("#stills").replaceChildren(element("div", {}, ...stills), note(about));
  else if (view.isMap) part("#stills").replaceChildren();
  else part("#stills").replaceChildren(note("This step's picture is left out of the page."));
}

function showMap(isShown) {
  part("#plot").hidden = !isShown;
  part("#stills").hidden = isShown && !view.isMap;
  map.draw();
}

function showFrame(number) {
  const frame = view.frames[number];
  putUp({ ...savedPicture({ ...view, ...frame }, table, data.blobs), caption: "", isFrame: true });
  part("#replay input").value = number;
  part("#replay span").textContent = frame.title;
}

function play(from = 0) {
  showFrame(from);
  if (from + 1 === view.frames.length) return;
  playing = setTimeout(() => play(from + 1), 450);
  part("#replay button").textContent = "Pause";
}

function termNamed(name) {
  const point = view.points.find((each) => each.name === name);
  return point ? { ...point, unit: Float64Array.from(point.unit) } : table.find(name);
}

function putUp(picture, region = picture.home) {
  if (shown === saved) regionLeft = map.region;
  shown = picture;
  playing = clearTimeout(playing);
  part("#replay").hidden = !view.frames.length || !(picture === saved || picture.isFrame);
  part("#replay button").textContent = "Play";
  part("#replay input").max = view.frames.length - 1;
  part("#replay input").value = view.frame;
  part("#replay span").textContent = view.frames[view.frame]?.title;
  part("#back").hidden = picture === saved && view.isMap;
  part("#back").textContent =
    view.isMap && !picture.isFrame ? "← Back to the map" : "← Back to the step";
  part("#headline").hidden = !picture.headline;
  part("#headline h2").textContent = picture.headline?.[0];
  part("#headline p").textContent = picture.headline?.[1];
  part("#kept").textContent = picture.kept;
  part("#caption").textContent = picture.caption;
  showLegend(picture);
  map.show(picture, region);
}

function showLegend({ legend = [], ends, palette, colourTitle }) {
  const chosen = map.chosenColours;
  const key = legend.map(([symbol, colour, text, code]) => {
    const parts = [element("span", { style: `color: ${colour}` }, symbol), ` ${text}`];
    if (code === null || ends) return element("li", {}, ...parts);
    const toggle = button(element("span", {}, ...parts), () => {
      if (!chosen.delete(code)) chosen.add(code);
      toggle.setAttribute("aria-pressed", chosen.has(code));
      map.draw();
    });
    toggle.setAttribute("aria-pressed", chosen.has(code));
    return element("li", {}, toggle);
  });
  if (ends) {
    const style = `background: linear-gradient(to right, ${palette.slice(1, -1)})`;
    key.push(element("li", {}, ends[0]), element("li", { className: "ramp", style }));
    key.push(element("li", {}, ends[1]));
  }
  part("#key").hidden = !key.length;
  part("#key summary").textContent = colourTitle ? `Legend: ${colourTitle}` : "Legend";
  part("#legend").replaceChildren(...key);
}

// Each click measures from the word before; one on empty space starts afresh.
function pick(word) {
  const term = word && termNamed(word);
  if (shown.isFrame) putUp(saved, regionLeft); // the page has only the step's own vectors
  select(term ? [...selection.filter((each) => each.name !== term.name).slice(-1), term] : []);
}

function openWord(word) {
  const term = termNamed(word);
  if (!term) return;
  selection = [term];
  listNeighbours();
  putUp(pictureAround(table, term, aroundCount()));
}

const rowsWhere = (test) => [...table.words.keys()].filter(test);

function openTheme({ name, level, number }) {
  listRows(
    rowsWhere((row) => saved.groups[level][row] === number + 1),
    name,
  );
}

function rowsContaining(text) {
  const words = text.toLowerCase().split(" "),
    all = (row) =>
      [table.words[row], table.texts[row], view.values?.[row]].join("\n").toLowerCase();
  const whole = rowsWhere((row) => all(row).includes(words.join(" ")));
  return whole.length ? whole : rowsWhere((row) => words.every((word) => all(row).includes(word)));
}

function listRows(rows, title) {
  selection = [];
  map.chosenColours.clear();
  putUp(pictureOfRows(saved, rows, title));
  const listed = rows
    .filter((row) => table.noun !== "word" || saved.ranks[row])
    .slice(0, MOST_LISTED)
    .map((row) => [wordButton({ name: table.words[row], row }), view.values?.[row] ?? ""]);
  const count =
    counted(rows.length) + (listed.length < rows.length ? `; here are ${listed.length}` : "");
  show(
    element("h2", {}, title),
    note(table.isPartial ? caveat() : "", "problem"),
    note(table.cutAt ? `The page has the first ${table.cutAt} characters of each text.` : ""),
    Object.assign(grid([count, view.values ? view.colourTitle : ""], listed), { id: "found" }),
  );
}

function select(terms, bringIntoView = false) {
  selection = terms;
  if (bringIntoView) {
    map.chosenColours.clear();
    putUp(saved, shown === saved ? map.region : regionLeft);
    if (terms.length === 1 && !placeOf(saved, terms[0]))
      putUp(pictureAround(table, terms[0], aroundCount()));
  }
  const near = listNeighbours(),
    cosine = terms.length === 2 && `cosine ${spanned(cosineOf(...terms), 2)}`;
  const under = bringIntoView ? shown : map.picture;
  const picture = withSelection(under, terms, near, cosine, bringIntoView),
    spots = terms.map((term) => placeOf(picture, term)).filter(Boolean);
  if (!bringIntoView || shown !== saved || !spots.length) return map.show(picture);
  // One word is shown with its nearest half of the neighbours on the map; the rest may be far off.
  const apart = (spot) => Math.hypot(spot[0] - spots[0][0], spot[1] - spots[0][1]);
  const others = near
    .map((term) => placeOf(picture, term))
    .filter(Boolean)
    .sort((a, b) => apart(a) - apart(b));
  const least =
    Math.min(saved.home.width, saved.home.height) /
    Math.max(1, Math.sqrt(table.words.length / 150));
  map.show(
    picture,
    regionAround([...spots, ...(terms.length === 1 ? others.slice(0, 7) : [])], least),
  );
}

const aroundCount = () => (map.box.clientWidth < 600 ? 16 : 30);
const wordButton = ({ name, row }) =>
  button(name, () => {
    showMap(true);
    select([table.term(row)], true);
  });

const bar = (cosine) =>
  element("span", { className: "bar", style: `width: ${Math.max(0, 48 * cosine)}px` });

function listPairs() {
  const terms = selection.slice(0, MOST_COMPARED);
  const rows = terms.flatMap((a, n) =>
    terms.slice(n + 1).map((b) => [`${a.name} – ${b.name}`, spanned(cosineOf(a, b))]),
  );
  show(
    element("h2", {}, selection.map((term) => term.name).join(", ")),
    Object.assign(grid([`In all ${table.dim} dimensions`, "Cosine"], rows), { id: "pairs" }),
    note(terms.length < selection.length ? `Only the first ${terms.length} are compared.` : ""),
  );
  return [];
}

function listNeighbours() {
  if (selection.length > 2) return listPairs();
  const term = selection.at(-1),
    other = selection.at(-2),
    nouns = `${table.noun}s`;
  if (!term) {
    const start = view.isMap ? "Pick a point on the map, or search," : "Search";
    show(note(`${start} to see the nearest ${nouns}. Take two to measure between them.`));
    return [];
  }
  const measures = [];
  if (other) {
    const cosine = cosineOf(term, other);
    const rows = [
      ["Cosine", spanned(cosine)],
      [`Of two random ${nouns}`, figure(table.meanCosine, 2)],
      ["Angle", `${spanned(angleSpan(cosine), 0)}°`],
      ["Euclidean distance", spanned(distanceSpan(term.length, other.length, cosine))],
    ];
    measures.push(
      element("h2", {}, `${other.name} and ${term.name}`),
      Object.assign(grid([`In all ${table.dim} dimensions`, ""], rows), { id: "measures" }),
    );
  }
  const near = table.neighbours(term, 10, metric);
  const sorter = (title, by) =>
    button(
      title,
      () => {
        metric = by;
        select(selection);
      },
      metric === by ? "chosen" : "",
    );
  const rows = near.map((each) => [
    wordButton(each),
    element(
      "span",
      {},
      table.bytes === 4 ? bar(each.cosine) : "", // spans need its room
      spanned(each.span),
    ),
    spanned(each.distance),
  ]);
  const around = button("Map around it", () => {
    showMap(true);
    putUp(pictureAround(table, term, aroundCount()));
  });
  const value = view.values?.[term.row];
  show(
    ...measures,
    element("div", { className: "row" }, element("h2", {}, term.name), around),
    note(value ? `${view.colourTitle}: ${value}` : ""),
    note(table.texts[term.row] ?? "", "passage"),
    note(caveat(), "problem"),
    Object.assign(
      grid(
        [`Nearest ${nouns}`, sorter("Cosine", "cosine"), sorter("Euclidean", "euclidean")],
        rows,
      ),
      { id: "neighbours" },
    ),
    note(`Two random ${nouns} have a cosine of ${figure(table.meanCosine, 2)}.`),
  );
  return near;
}

function listAnswers(terms) {
  const solution = table.analogy(terms, view.method, 8),
    [a, b, c] = terms.map((term) => term.name);
  const score = { "3cosadd": "Cosine", "3cosmul": "Score", euclidean: "Distance" }[view.method];
  const list = grid(
    ["Nearest to the prediction", "Rank", score],
    solution.ranking.map((each) => [wordButton(each), spanned(each.rank, 0), spanned(each.score)]),
  );
  solution.ranking.forEach((each, n) => list.rows[n + 1].classList.toggle("given", each.given));
  show(
    element("h2", {}, `${b} − ${a} + ${c}`),
    note(caveat(), "problem"),
    Object.assign(list, { id: "answers" }),
    note(`The ${table.noun}s of the question are grey: they do not count as answers.`),
  );
  return solution;
}

function solve(words) {
  const terms = words.map((word) => table.find(word) ?? refuseWord(word));
  analogyBoxes.forEach((box, n) => (box.value = terms[n].name));
  selection = [];
  const solution = listAnswers(terms);
  if (solution.answers.length) putUp(pictureOfAnalogy(terms, solution, caveat()));
}

function refuseWord(word) {
  const like = table.startingWith(word.slice(0, -1) || word, 5).join(", ");
  const held = table.isPartial
    ? ` It has ${table.words.length.toLocaleString("en")} of ${counted(table.total)}.`
    : "";
  refuse(
    `“${word}” is not among this page's ${table.noun}s.${held}${like && ` There are: ${like}.`}`,
  );
}

function addUp(name, sum) {
  const terms = sum.map(([, word]) => table.find(word) ?? refuseWord(word)),
    weights = sum.map(([weight]) => weight);
  const point = table.sum(name, terms, weights, view.isUnit);
  if (!Number.isFinite(point.length)) refuse("The numbers in the expression are too large.");
  if (!(point.length > 1e-9 * terms[0].length && point.noise < 0.1))
    refuse(`${name} comes to zero, which has no direction and no neighbours.`);
  return point;
}

function answer(text) {
  if (!text) return select([]);
  const has = (name) => view.points.some((each) => each.name === name) || table.rowOf(name) >= 0;
  const { words, analogy, sum, rows } = readQuery(text, table, has, rowsContaining);
  if (analogy) return solve(analogy);
  if (sum) return select([addUp(text, sum)], true);
  if (rows?.length > 1) return listRows(rows, `Containing “${text}”`);
  if (rows) return select([table.term(rows[0])], true);
  const terms = words.map((word) => termNamed(word) ?? refuseWord(word));
  select([...new Map(terms.map((term) => [term.name, term])).values()], true);
}

// A refusal takes the last answer away, which would else be read as this one's.
function attempt(run) {
  showMap(true);
  try {
    run();
    part("main").scrollIntoView({ block: "nearest" });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    selection = [];
    backToStep();
    show(note(error.message, "problem"));
    part("#result").scrollIntoView({ block: "nearest" });
  }
}

function backToStep() {
  putUp(saved, shown === saved ? map.region : regionLeft);
  showMap(view.isMap);
}

function submitted(form, run) {
  part(form).onsubmit = (event) => {
    event.preventDefault();
    if (matchMedia("(pointer: coarse)").matches) document.activeElement.blur(); // the keyboard hides the map
    attempt(run);
  };
}

submitted("#search", () => answer(search.value.trim()));
submitted("#analogy", () => solve(analogyBoxes.map((box) => box.value.trim())));
search.oninput = (event) => {
  if ((event.inputType ?? "insertReplacementText") === "insertReplacementText")
    return attempt(() => answer(search.value.trim()));
  const [, before, last] = search.value.match(/^(.*?)([^\s,+:]*)$/);
  const words = last ? table.startingWith(last, 8) : [];
  part("#completions").replaceChildren(
    ...words.map((word) => element("option", { value: before + word })),
  );
};
part("#back").onclick = backToStep;
part("#zoom-in").onclick = () => map.move(0, 0, 1.6);
part("#zoom-out").onclick = () => map.move(0, 0, 1 / 1.6);
part("#fit").onclick = () => map.show(map.picture, shown.home);
part("#replay input").oninput = ({ target }) => showFrame(+target.value);
part("#replay button").onclick = () => {
  const at = +part("#replay input").value;
  if (playing) showFrame(at);
  else play(shown.isFrame && at + 1 < view.frames.length ? at : 0);
};
const turnTo = (number) => {
  history.pushState(null, "", `#${number + 1}`);
  go(number);
};
part("#previous").onclick = () => turnTo(stepChoice.selectedIndex - 1);
part("#next").onclick = () => turnTo(stepChoice.selectedIndex + 1);
stepChoice.onchange = () => turnTo(stepChoice.selectedIndex);
for (const lesson of new Set(data.views.map((each) => each.lesson))) {
  const steps = data.views.filter((each) => each.lesson === lesson);
  const options = steps.map((step, n) =>
    element(
      "option",
      { value: data.views.indexOf(step) },
      `${n + 1}/${steps.length}  ${step.title}`,
    ),
  );
  stepChoice.append(...(lesson ? [element("optgroup", { label: lesson }, ...options)] : options));
}
part("#step").hidden = data.views.length === 1 && !data.views[0].text && !data.views[0].question;
onhashchange = followAddress;
if (!location.hash && data.views[0].lesson) history.replaceState(null, "", `#${progress.place + 1}`);
followAddress();
