// The words and their vectors: looking up, measuring, neighbours and analogies.

function unpacked(base64, Kind) {
  if (Uint8Array.fromBase64) return new Kind(Uint8Array.fromBase64(base64).buffer);
  const text = atob(base64),
    bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Kind(bytes.buffer);
}

const loose = (word) =>
  word
    .trim()
    .normalize("NFC")
    .replaceAll("’", "'")
    .replaceAll("İ", "i")
    .toLowerCase()
    .replaceAll(" ", "_");
const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);
const scaled = (vector, by) => vector.map((value) => value * by);
const unitLength = (vector) => scaled(vector, 1 / (Math.sqrt(dot(vector, vector)) || 1));
const weighted = (vectors, weights) =>
  vectors[0].map((_, i) => vectors.reduce((sum, vector, n) => sum + weights[n] * vector[i], 0));
const degrees = (cosine) => (Math.acos(Math.max(-1, Math.min(1, cosine))) * 180) / Math.PI;
const euclidean = (a, b, cosine) => Math.sqrt(Math.max(0, a * a + b * b - 2 * a * b * cosine));

// A term is a word or a point: {name, unit, length, row, parts}. Its parts are never its neighbours.
class Table {
  constructor(saved) {
    Object.assign(this, saved);
    this.numbers = unpacked(saved.numbers, saved.bytes === 1 ? Int8Array : Int16Array);
    this.steps = unpacked(saved.steps, Float32Array); // times a row's numbers, its unit vector
    this.lengths = unpacked(saved.lengths, Float32Array);
    this.forms = this.words.map(loose);
  }

  term(row) {
    const numbers = Float64Array.from(this.numbers.subarray(row * this.dim, (row + 1) * this.dim));
    const unit = scaled(numbers, this.steps[row]);
    return { name: this.words[row], unit, length: this.lengths[row], row, parts: [row] };
  }

  find(word) {
    const exact = this.words.indexOf(word),
      row = exact < 0 ? this.forms.indexOf(loose(word)) : exact;
    return row < 0 ? null : this.term(row);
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
    return best(scores, count, term.parts).map((row) => ({
      row,
      name: this.words[row],
      cosine: cosines[row],
      distance: distances[row],
    }));
  }

  // a is to b as c is to what? The three are ranked too, but are not answers.
  analogy(terms, method, count) {
    const [a, b, c] = terms,
      units = terms.map((term) => term.unit),
      given = terms.map((t) => t.row);
    const predicted = weighted(units, [-1, 1, 1]);
    let scores;
    if (method === "3cosmul") {
      const [likeA, likeB, likeC] = units.map((unit) => this.cosines(unit).map((x) => (1 + x) / 2));
      scores = likeA.map((like, row) => (likeB[row] * likeC[row]) / (like + 0.001));
    } else if (method === "euclidean") {
      const point = weighted(units, [-a.length, b.length, c.length]),
        far = Math.sqrt(dot(point, point));
      scores = this.cosines(unitLength(point)).map(
        (x, row) => -euclidean(far, this.lengths[row], x),
      );
    } else {
      scores = this.cosines(unitLength(predicted));
    }
    const answers = best(scores, count, given),
      sign = method === "euclidean" ? -1 : 1;
    const ranking = [...new Set([...answers, ...given])].map((row) => ({
      row,
      name: this.words[row],
      score: sign * scores[row],
      given: given.includes(row),
      rank: 1 + scores.reduce((ahead, score) => ahead + (score > scores[row]), 0),
    }));
    ranking.sort((x, y) => x.rank - y.rank);
    return { predicted, ranking, answers: answers.map((row) => this.term(row)) };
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
