// The page: going from view to view, searching, and the results beside the map.

const data = JSON.parse(part("#data").textContent),
  tables = [];
const map = new WordMap(part("#map"), pick),
  search = part("#search input");
const analogyBoxes = [...document.querySelectorAll("#analogy input")],
  stepChoice = part("#step select");
let view,
  table,
  saved,
  shown,
  regionLeft,
  metric,
  selection = [];

const show = (...parts) => part("#result").replaceChildren(...parts);
const decimals = () => (table.bytes === 1 ? 2 : 3); // no more than the stored vectors hold

function go(number) {
  view = data.views[number];
  table = tables[view.table] ??= new Table(data.tables[view.table]);
  saved = savedPicture(view, table, data.blobs);
  metric = view.metric;
  search.value = "";
  stepChoice.value = number;
  part("#previous").disabled = number === 0;
  part("#next").disabled = number === data.views.length - 1;
  part("#text").innerHTML = view.text; // made by the app, as in questions.js
  part("#about").textContent = table.about;
  ask(part("#question"), view.question);
  putUp(saved, view.camera ?? view.home);
  selection = view.selection.map(termNamed).filter(Boolean);
  analogyBoxes.forEach((box, n) => (box.value = view.analogy?.[n] ?? ""));
  if (view.analogy) listAnswers(view.analogy.map(termNamed));
  else listNeighbours();
}

function termNamed(name) {
  const point = view.points.find((each) => each.name === name);
  return point ? { ...point, unit: Float64Array.from(point.unit) } : table.find(name);
}

function putUp(picture, region = picture.home) {
  if (shown === saved) regionLeft = map.region;
  shown = picture;
  part("#back").hidden = picture === saved;
  part("#headline").hidden = !picture.headline;
  part("#headline h2").textContent = picture.headline?.[0];
  part("#headline p").textContent = picture.headline?.[1];
  part("#kept").textContent = picture.kept;
  part("#caption").textContent = picture.caption;
  const key = (picture.legend ?? []).map(([symbol, colour, text]) =>
    element("li", {}, element("span", { style: `color: ${colour}` }, symbol), ` ${text}`),
  );
  if (picture.ends) {
    key.push(
      element("li", {
        className: "ramp",
        style: `background: linear-gradient(to right, ${picture.palette.slice(1, -1)})`,
      }),
    );
    key.push(
      element(
        "li",
        { className: "ends" },
        ...picture.ends.map((text) => element("span", {}, text)),
      ),
    );
  }
  part("#legend").replaceChildren(...key);
  map.show(picture, region);
}

// Each click measures from the word before; one on empty space starts afresh.
function pick(word) {
  const term = word && termNamed(word);
  select(term ? [...selection.filter((each) => each.name !== term.name).slice(-1), term] : []);
}

function select(terms, bringIntoView = false) {
  selection = terms;
  if (bringIntoView && shown !== saved) putUp(saved, regionLeft);
  if (bringIntoView && terms.length === 1 && !placeOf(saved, terms[0]))
    putUp(pictureAround(table, terms[0], aroundCount()));
  const near = listNeighbours(),
    cosine = terms.length === 2 && `cosine ${figure(dot(terms[0].unit, terms[1].unit), 2)}`;
  const picture = withSelection(shown, terms, near, cosine),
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
const wordButton = ({ name, row }) => button(name, () => select([table.term(row)], true));

function listNeighbours() {
  const term = selection.at(-1),
    other = selection.at(-2);
  if (!term) {
    show(
      note(
        "Pick a word on the map, or search for one, to see its nearest words. Pick another to measure between the two.",
      ),
    );
    return [];
  }
  const measures = [];
  if (other) {
    const cosine = dot(term.unit, other.unit),
      distance = euclidean(term.length, other.length, cosine);
    const rows = [
      ["Cosine", figure(cosine, decimals())],
      ["Of two random words", figure(table.meanCosine, decimals())],
      ["Angle", `${figure(degrees(cosine), 0)}°`],
      ["Euclidean distance", figure(distance, decimals())],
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
      element("span", { className: "bar", style: `width: ${Math.max(0, 48 * each.cosine)}px` }),
      figure(each.cosine, decimals()),
    ),
    figure(each.distance, decimals()),
  ]);
  const around = button("Map around it", () => putUp(pictureAround(table, term, aroundCount())));
  show(
    ...measures,
    element("div", { className: "row" }, element("h2", {}, term.name), around),
    Object.assign(
      grid(["Nearest words", sorter("Cosine", "cosine"), sorter("Euclidean", "euclidean")], rows),
      { id: "neighbours" },
    ),
    note(`Two random words have a cosine of ${figure(table.meanCosine, 2)}.`),
  );
  return near;
}

function listAnswers(terms) {
  const solution = table.analogy(terms, view.method, 8),
    [a, b, c] = terms.map((term) => term.name);
  const score = { "3cosadd": "Cosine", "3cosmul": "Score", euclidean: "Distance" }[view.method];
  const list = grid(
    ["Nearest to the prediction", "Rank", score],
    solution.ranking.map((each) => [
      wordButton(each),
      each.rank.toLocaleString("en"),
      figure(each.score, decimals()),
    ]),
  );
  solution.ranking.forEach((each, n) => list.rows[n + 1].classList.toggle("given", each.given));
  show(
    element("h2", {}, `${b} − ${a} + ${c}`),
    Object.assign(list, { id: "answers" }),
    note("The words of the question are grey: they do not count as answers."),
  );
  return solution;
}

function solve(words) {
  const terms = termsOrComplaint(words, (word) => table.find(word));
  if (!terms) return;
  analogyBoxes.forEach((box, n) => (box.value = terms[n].name));
  selection = [];
  const solution = listAnswers(terms);
  if (solution.answers.length) putUp(pictureOfAnalogy(terms, solution));
  part("main").scrollIntoView({ block: "nearest" });
}

function termsOrComplaint(words, find) {
  const terms = words.map(find),
    missing = words.find((_, n) => !terms[n]);
  if (missing === undefined) return terms;
  const like = table.startingWith(missing.slice(0, -1) || missing, 5).join(", ");
  show(
    note(
      `“${missing}” is not among this page's words.${like && ` There are: ${like}.`}`,
      "problem",
    ),
  );
  part("#result").scrollIntoView({ block: "nearest" });
}

function answer(text) {
  if (!text) return select([]);
  const whole = termNamed(text),
    sum = text.match(/^(.+?)(?:\s+[-−]\s*|\s*[-−])([^+]+?)\s*\+\s*(.+)$/);
  const ratio = text.match(/^(.+?)\s*:\s*(.+?)\s*::\s*(.+?)[\s:?]*$/);
  if (!whole && sum) return solve([sum[2], sum[1], sum[3]]);
  if (!whole && ratio) return solve(ratio.slice(1));
  const terms = whole
    ? [whole]
    : termsOrComplaint(
        text
          .split(/[\s,]+/)
          .filter(Boolean)
          .slice(0, 20),
        termNamed,
      );
  if (terms) select(terms, true);
  if (terms) part("main").scrollIntoView({ block: "nearest" });
}

function submitted(form, run) {
  part(form).onsubmit = (event) => {
    event.preventDefault();
    if (matchMedia("(pointer: coarse)").matches) document.activeElement.blur(); // the keyboard hides the map
    run();
  };
}

submitted("#search", () => answer(search.value.trim()));
submitted("#analogy", () => solve(analogyBoxes.map((box) => box.value.trim())));
search.oninput = (event) => {
  if ((event.inputType ?? "insertReplacementText") === "insertReplacementText")
    return answer(search.value.trim());
  const [, before, last] = search.value.match(/^(.*?)([^\s,+:]*)$/);
  const words = last ? table.startingWith(last, 8) : [];
  part("#completions").replaceChildren(
    ...words.map((word) => element("option", { value: before + word })),
  );
};
part("#back").onclick = () => putUp(saved, regionLeft);
part("#zoom-in").onclick = () => map.move(0, 0, 1.6);
part("#zoom-out").onclick = () => map.move(0, 0, 1 / 1.6);
part("#fit").onclick = () => map.show(map.picture, shown.home);
part("#previous").onclick = () => go(stepChoice.selectedIndex - 1);
part("#next").onclick = () => go(stepChoice.selectedIndex + 1);
stepChoice.onchange = () => go(stepChoice.selectedIndex);
stepChoice.append(
  ...data.views.map(({ title }, n) =>
    element("option", { value: n }, `${n + 1}/${data.views.length}  ${title}`),
  ),
);
part("#step").hidden = data.views.length === 1 && !data.views[0].text && !data.views[0].question;
go(0);
