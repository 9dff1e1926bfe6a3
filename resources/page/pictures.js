// What is on the map: a view as it was saved, with the reader's selection, or a question's picture.

function savedPicture(view, table, blobs) {
  const blob = (number, Kind) => (number === null ? null : unpacked(blobs[number], Kind));
  const [x, y] = view.places.map(({ low, step, levels }) =>
    Float64Array.from(blob(levels, Uint16Array), (level) =>
      level ? low + (level - 1) * step : NaN,
    ),
  );
  const [codes, presence, ranks] = [view.codes, view.presence, view.ranks].map((n) =>
    blob(n, Uint8Array),
  );
  const groups = view.groups.map((n) => blob(n, Uint16Array));
  return { ...view, words: table.words, x, y, codes, presence, ranks, groups };
}

// These rows alone, at their places, and each with a label if there is room.
function pictureOfRows(picture, rows, title) {
  const x = new Float64Array(picture.x.length).fill(NaN);
  for (const row of rows) x[row] = picture.x[row];
  const spots = rows.filter((row) => !isNaN(x[row])).map((row) => [x[row], picture.y[row]]);
  if (!spots.length) return picture;
  const home = { ...regionAround(spots, picture.home.height / 8), margin: 40 };
  const bare = { marks: [], lines: [], regions: null, presence: null, hasBackdrop: false };
  const ranks = picture.ranks.map((rank) => rank && 2);
  return { ...picture, ...bare, x, home, ranks, kept: "", headline: [title, ""] };
}

function placeOf(picture, { name, row }) {
  const marked = picture.marks.find((mark) => mark.name === name);
  return (
    marked?.at ?? (Number.isFinite(picture.x?.[row]) ? [picture.x[row], picture.y[row]] : null)
  );
}

function regionAround(spots, least = 0) {
  const [[x, width], [y, height]] = [0, 1].map((axis) => {
    const values = spots.map((spot) => spot[axis]),
      low = values.reduce((a, b) => Math.min(a, b)),
      high = values.reduce((a, b) => Math.max(a, b));
    return [(low + high) / 2, Math.max(high - low, least, 1e-6)];
  });
  return { x, y, width, height, margin: 110 };
}

// Picked words go on top of the picture, so that every label keeps its place. Those that were
// searched for come `first`, since the camera moves anyway.
function withSelection(picture, terms, near, text, first) {
  const isQuestion = picture.rings || picture.headline || picture.angle;
  const isStale = (mark) => !isQuestion && ["selected", "near"].includes(mark.role);
  const marks = picture.marks.map((mark) => (isStale(mark) ? { ...mark, colour: MUTED } : mark));
  const lines = picture.lines.filter((line) => isQuestion || line.kind !== "measure");
  const marksFor = (list, role, colour) =>
    list
      .map((term) => ({ name: term.name, at: placeOf(picture, term), role, colour }))
      .filter((mark) => mark.at);
  const chosen = marksFor(terms, "selected", picture.accent);
  const added = {
    marks: [...chosen, ...(isQuestion ? [] : marksFor(near, "near", picture.near))],
    lines:
      text && chosen.length === 2
        ? [{ from: chosen[0].at, to: chosen[1].at, kind: "measure", colour: picture.accent, text }]
        : [],
  };
  if (!first) return { ...picture, marks, lines, onTop: added };
  const all = [...added.marks, ...marks];
  return {
    ...picture,
    lines: [...lines, ...added.lines],
    marks: all.filter((mark, n) => all.findIndex((other) => other.name === mark.name) === n),
  };
}

// Each neighbour lies at its true cosine distance, and is followed by the one most like it.
function pictureAround(table, centre, count) {
  const left = table
    .neighbours(centre, count, "cosine")
    .map((near) => ({ ...near, ...table.term(near.row) }));
  const radius = Math.max(1 - (left.at(-1)?.cosine ?? 0), 0.01),
    tour = left.splice(0, 1);
  while (left.length) {
    const likeness = left.map((term) => dot(term.unit, tour.at(-1).unit));
    tour.push(...left.splice(best(likeness, 1, [])[0], 1));
  }
  const step = [0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5].find((each) => radius / each <= 5);
  const marks = tour.map(({ name, cosine }, n) => {
    const turn = (2 * Math.PI * n) / tour.length;
    return {
      name,
      at: scaled([Math.cos(turn), Math.sin(turn)], 1 - cosine),
      role: "near",
      colour: NEAR,
    };
  });
  return {
    marks: [{ name: centre.name, at: [0, 0], role: "selected", colour: ACCENT }, ...marks],
    lines: [],
    accent: ACCENT,
    home: regionAround([[0, 0]], 2 * radius),
    rings: Array.from(
      { length: Math.floor(radius / step + 0.3) },
      (_, n) => +(1 - (n + 1) * step).toFixed(3),
    ),
    kept: "Only distances from the centre are true.",
    caption: `${centre.name} and its ${tour.length} nearest, each at its true cosine distance from the centre`,
  };
}

// The plane of the parallelogram that is nearest to the three words and the best answer.
function pictureOfAnalogy(terms, { answers, ranking }, caveat) {
  const [a, b, c] = terms,
    d = answers[0],
    four = [a, b, c, d].map((term) => term.unit);
  const predicted = weighted(four, [-1, 1, 1, 0]),
    noise = four.length * d.noise;
  const along = unitLength(weighted(four, [-1, 1, -1, 1])),
    side = weighted(four, [1, 1, -1, -1]);
  const across = unitLength(weighted([side, along], [1, -dot(side, along)]));
  const at = (vector) => [dot(vector, along), dot(vector, across)];
  const mark = (term, role, colour) => ({ name: term.name, at: at(term.unit), role, colour });
  const line = (from, to, kind, colour, text) => ({
    from: at(from),
    to: at(to),
    kind,
    colour,
    text,
  });
  const marks = [
    mark(d, "answer", NEAR),
    ...[...new Map(terms.map((t) => [t.name, t])).values()].map((t) => mark(t, "source", TEXT)),
    mark({ name: "predicted", unit: predicted }, "predicted", ACCENT),
    ...answers.slice(1, 3).map((term) => mark(term, "near", NEAR)),
  ];
  const cosines = cosineSpan(dot(unitLength(predicted), d.unit), noise),
    miss = `${spanned(angleSpan(cosines), 0)}° apart`;
  const nearer = ranking[0].given ? `${ranking[0].name} itself is nearer, but is not allowed.` : "";
  return {
    marks,
    accent: ACCENT,
    home: regionAround(
      marks.map((each) => each.at),
      0.05,
    ),
    lines: [
      line(predicted, d.unit, "gap", NEAR, miss),
      line(a.unit, b.unit, "vector", ACCENT),
      line(c.unit, predicted, "offset", ACCENT),
      line(a.unit, c.unit, "side", MUTED),
      line(b.unit, predicted, "side", MUTED),
    ],
    axes: [{ text: "Along the two arrows" }, { text: "From one pair to the other" }],
    headline: [
      `${a.name} is to ${b.name} as ${c.name} is to ${d.name}`,
      `The plane was fitted to these words. ${nearer} ${caveat}`,
    ],
    caption: "Axes fitted to these very words, which flatters them  ·  unit-length vectors",
  };
}
