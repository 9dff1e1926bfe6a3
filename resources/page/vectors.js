// The words and their vectors: looking up, measuring, neighbours and analogies.

function unpacked(base64, Kind) {
  if (Uint8Array.fromBase64) return new Kind(Uint8Array.fromBase64(base64).buffer);
  const text = atob(base64),
    bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Kind(bytes.buffer);
}

const plain = (word) =>
  word.trim().normalize("NFC").replace(/[’׳]/g, "'").replaceAll("״", '"').replaceAll(" ", "_");
const loose = (word) => plain(word).replaceAll("İ", "i").toLowerCase();
const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);
const scaled = (vector, by) => vector.map((value) => value * by);
const unitLength = (vector) => scaled(vector, 1 / (Math.sqrt(dot(vector, vector)) || 1));
const weighted = (vectors, weights) =>
  vectors[0].map((_, i) => vectors.reduce((sum, vector, n) => sum + weights[n] * vector[i], 0));
const degrees = (cosine) => (Math.acos(Math.max(-1, Math.min(1, cosine))) * 180) / Math.PI;
const euclidean = (a, b, cosine) => Math.sqrt(Math.max(0, a * a + b * b - 2 * a * b * cosine));

// Vectors are rounded, so a measure is a span: [least, most] of what it can truly be.
const SIGMAS = 5;
function cosineSpan(cosine, ...noises) {
  const error = SIGMAS * Math.hypot(...noises);
  return [Math.max(-1, cosine - error), Math.min(1, cosine + error)];
}
const angleSpan = (cosines) => cosines.map(degrees).reverse();
const distanceSpan = (a, b, [least, most]) => [
  Math.max(0, euclidean(a, b, most) - 1e-7 * (a + b)), // lengths have seven digits
  euclidean(a, b, least) + 1e-7 * (a + b),
];
const cosineOf = (a, b) => cosineSpan(dot(a.unit, b.unit), a.noise ?? 0, b.noise ?? 0);

// A term is a word or a point: {name, unit, length, noise, row, parts}. Its noise is the standard
// error that rounding gives its cosines. Its parts are never its neighbours.
class Table {
  constructor(saved) {
    Object.assign(this, saved);
    const Kind = { 1: Int8Array, 2: Int16Array, 4: Int32Array }[saved.bytes];
    const numbers = (this.numbers = unpacked(saved.numbers, Kind));
    // Times a row's numbers, its unit vector.
    this.steps = Float64Array.from(this.words, (_, row) => {
      let sum = 0;
      for (let i = row * saved.dim, end = i + saved.dim; i < end; i++) sum += numbers[i] ** 2;
      return 1 / Math.sqrt(sum);
    });
    this.lengths = unpacked(saved.lengths, Float32Array);
    this.isPartial = this.words.length < saved.total;
    // Rows beyond the words are other spellings of them, which were left out.
    this.spellings = [...this.words, ...saved.leftOut];
    this.forms = this.spellings.map(loose);
  }

  noise(row) {
    return this.steps[row] / Math.sqrt(12);
  }

  term(row) {
    const numbers = Float64Array.from(this.numbers.subarray(row * this.dim, (row + 1) * this.dim));
    const unit = scaled(numbers, this.steps[row]),
      name = this.words[row];
    return { name, unit, length: this.lengths[row], noise: this.noise(row), row, parts: [row] };
  }

  // As the app does: as written, or else in the spelling with fewest capitals. -1 if there is none.
  rowOf(word) {
    const { spellings } = this,
      form = loose(word);
    const found = [word, plain(word), form].find((each) => spellings.includes(each));
    return spellings.indexOf(
      found ??
        spellings
          .filter((_, n) => this.forms[n] === form)
          .sort()
          .at(-1),
    );
  }

  find(word) {
    const row = this.rowOf(word);
    return row < 0 || row >= this.words.length ? null : this.term(row);
  }

  // With `asUnits`, the words count as of length 1, and the sum is scaled by their mean length.
  sum(name, terms, weights, asUnits) {
    const sizes = terms.map((term, n) => weights[n] * (asUnits ? 1 : term.length));
    const vector = weighted(
        terms.map((term) => term.unit),
        sizes,
      ),
      size = Math.sqrt(dot(vector, vector));
    const parts = [...new Set(terms.map((term) => term.row))],
      mean = parts.reduce((sum, row) => sum + this.lengths[row], 0) / parts.length;
    const sizeOf = (row) => terms.reduce((sum, term, n) => sum + (term.row === row) * sizes[n], 0);
    const noise = Math.hypot(...parts.map((row) => this.noise(row) * sizeOf(row))) / size;
    return { name, unit: unitLength(vector), length: asUnits ? size * mean : size, noise, parts };
  }

  startingWith(start, count) {
    const form = loose(start);
    return this.words.filter((_, row) => this.forms[row].startsWith(form)).slice(0, count);
  }

  cosines(unit) {
    const { numbers, steps, dim } = this,
      cosines = new Float64Array(steps.length);
    for (let row = 0; row < steps.length; row++) {
      let sum = 0;
      for (let i = 0, first = row * dim; i < dim; i++) sum += numbers[first + i] * unit[i];
      cosines[row] = sum * steps[row];
    }
    return cosines;
  }

  neighbours(term, count, metric) {
    const cosines = this.cosines(term.unit);
    const distances = cosines.map((cosine, row) =>
      euclidean(term.length, this.lengths[row], cosine),
    );
    const scores = metric === "euclidean" ? scaled(distances, -1) : cosines;
    return best(scores, count, term.parts).map((row) => {
      const span = cosineSpan(cosines[row], term.noise ?? 0, this.noise(row));
      const distance = distanceSpan(term.length, this.lengths[row], span);
      return { row, name: this.words[row], cosine: cosines[row], span, distance };
    });
  }

  // a is to b as c is to what? The three are ranked too, but are not answers.
  analogy(terms, method, count) {
    const given = terms.map((term) => term.row),
      point = this.sum("", terms, [-1, 1, 1], method !== "euclidean");
    const spans = (term) => {
      const cosines = this.cosines(term.unit);
      return (row) => cosineSpan(cosines[row], term.noise, this.noise(row));
    };
    let spanOf;
    if (method === "3cosmul") {
      const all = terms.map(spans);
      spanOf = (row) => {
        const [a, b, c] = all.map((of) => of(row).map((cosine) => (1 + cosine) / 2));
        return [0, 1].map((end) => (b[end] * c[end]) / (a[1 - end] + 0.001));
      };
    } else if (method === "euclidean") {
      const of = spans(point);
      spanOf = (row) => distanceSpan(point.length, this.lengths[row], of(row));
    } else spanOf = spans(point);
    const sign = method === "euclidean" ? -1 : 1;
    const scores = this.steps.map((_, row) => (sign * spanOf(row).reduce((a, b) => a + b)) / 2);
    const answers = best(scores, count, given);
    const ranking = [...new Set([...answers, ...given])].map((row) => {
      const score = spanOf(row),
        doubt = (score[1] - score[0]) / 2;
      const rank = [doubt, -doubt].map((by) =>
        scores.reduce((ahead, other, n) => ahead + (n !== row && other > scores[row] + by), 1),
      );
      return { row, name: this.words[row], score, rank, given: given.includes(row) };
    });
    ranking.sort((x, y) => scores[y.row] - scores[x.row]);
    return { ranking, answers: answers.map((row) => this.term(row)) };
  }
}

function best(scores, count, without) {
  const rows = [];
  for (let row = 0; row < scores.length; row++) {
    if ((rows.length === count && scores[row] <= scores[rows.at(-1)]) || without.includes(row))
      continue;
    const place = rows.findIndex((other) => scores[other] < scores[row]);
    rows.splice(place < 0 ? rows.length : place, 0, row);
    rows.length = Math.min(rows.length, count);
  }
  return rows;
}
