// What the search box takes. It follows the window's (scene/asking.py and vectors/expression.py),
// and one table of cases tests both.

class Refusal extends Error {}

function refuse(message) {
  throw new Refusal(message);
}

const SIGNS = "\\-+*/()−–—×÷",
  PIECE = `[^\\s"“”${SIGNS}]+`;
const SPELLINGS = { "−": "-", "–": "-", "—": "-", "×": "*", "÷": "/" };
const TOKEN = new RegExp(
  `"(?<double>(?:[^"]|"")*)"|“(?<curly>[^”]*)”|['‘](?<single>[^'‘’]+)['’](?=[\\s${SIGNS}]|$)` +
    `|(?<sign>[${SIGNS}])|(?<bare>${PIECE}(?:(?:-|\\s+)${PIECE})*)|(?<stray>\\S)`,
  "g",
);
const NUMBER = /^(\d+(\.\d*)?|\.\d+)([eE]-?\d+)?$/;
const MOST_NESTING = 50;

const tokensIn = (text) => [...text.matchAll(TOKEN)].map((match) => match.groups);

// One of {words}, {analogy: [a, b, c]}, {sum: [[weight, word]]} and {rows}, or it refuses.
function readQuery(typed, table, has, rowsContaining) {
  const text = typed.trim().replace(/\s+/g, " ");
  if (table.noun !== "word" && !(has(typed) && !has(`${typed} #2`))) {
    const rows = rowsContaining(text);
    if (rows.length) return { rows };
  }
  if (has(typed)) return { words: [typed] };
  const spoken = spokenAnalogy(text);
  if (spoken) return { analogy: spoken };
  if (isExpression(text, table)) {
    const sum = weightedWords(text, table);
    const analogy = asAnalogy(sum, text, table);
    return analogy ? { analogy } : { sum };
  }
  const pair = text.match(/^(\S+) (?:and|or|vs\.?|versus) (\S+)$/i)?.slice(1);
  if (pair?.every(has)) return { words: pair };
  const words = text
    .split(",")
    .map((each) => each.trim())
    .flatMap((each) => (has(each) ? [each] : each.split(" ").filter(Boolean)));
  if (table.noun !== "word" && !words.every(has))
    refuse(`No ${table.noun} on this page contains “${text}”. A page cannot search by meaning.`);
  if (isSentence(text, table))
    refuse("A page cannot search for a sentence. To compare words, put commas between them.");
  return { words: words.length ? words : [text] };
}

function isSentence(text, table) {
  const words = text.toLowerCase().split(" "),
    plain = words.filter((word) => table.joiningWords.includes(word)).length;
  return plain > 0 && plain <= words.length - 2 && text.split(",").length < words.length;
}

function spokenAnalogy(typed) {
  const text = typed.replace(/[ ?.…_]+$/, "");
  for (const pattern of [
    /^(.*?) is to\b(.*?) (?:as|like) (.*?)(?: is to\b.*)?$/i,
    /^([^:]*):(.*?)(?:::|∷)([^:]*)(?::.*)?$/,
  ]) {
    const words = text
      .match(pattern)
      ?.slice(1)
      .map((word) => word.replace(/^[ ,"“”]+|[ ,"“”]+$/g, ""));
    if (words?.every(Boolean)) return words;
  }
}

// Where words are left out, "well-known" may be one of them, and so is not taken for a difference.
const isDifference = (run, table) =>
  !table.isPartial && run.split("-").every((word) => table.rowOf(word) >= 0);

function isExpression(text, table) {
  const tokens = tokensIn(text);
  if (tokens.length === 1 && tokens[0].bare) return text.includes("-") && isDifference(text, table);
  return text.length > 1;
}

// A value is {terms, number}: "2010" can be read both ways, until an operator decides.
function valuesIn(text, table) {
  const tokens = tokensIn(text),
    isTight = !text.includes(" ") && tokens.some((token) => token.sign);
  return tokens.flatMap(({ double, curly, single, sign, bare, stray }) => {
    if (stray) refuse("A quotation mark has no partner.");
    if (sign) return [SPELLINGS[sign] ?? sign];
    if (!bare) return [{ terms: [[1, double?.replaceAll('""', '"') ?? curly ?? single]] }];
    const isWhole =
      NUMBER.test(bare) || table.rowOf(bare) >= 0 || !(isTight || isDifference(bare, table));
    return (isWhole ? [bare] : bare.split("-"))
      .flatMap((word) => ["-", { terms: [[1, word]], number: NUMBER.test(word) ? +word : null }])
      .slice(1);
  });
}

function weightedWords(text, table) {
  const ahead = valuesIn(text.replace(/\s*=\s*\??$/, ""), table);
  const take = (...signs) => signs.includes(ahead[0]) && ahead.shift();
  const isNumber = (value) => typeof value.number === "number";
  const times = (value, by) => ({
    terms: value.terms?.map(([weight, word]) => [weight * by, word]),
    number: isNumber(value) ? value.number * by : null,
  });

  function sum(depth) {
    let left = product(depth);
    for (let sign; (sign = take("+", "-"));) {
      const right = times(product(depth), sign === "-" ? -1 : 1);
      left = {
        terms: left.terms && right.terms && [...left.terms, ...right.terms],
        number: isNumber(left) && isNumber(right) ? left.number + right.number : null,
      };
      if (!left.terms && !isNumber(left))
        refuse("A number cannot be added to a word, only multiplied with it.");
    }
    if (ahead.length && ahead[0] !== ")")
      refuse("An operator (+, -, * or /) is missing beside a bracket or a quote.");
    return left;
  }

  function product(depth) {
    let left = factor(depth);
    for (let sign; (sign = take("*", "/"));) {
      const right = factor(depth);
      if (isNumber(right)) {
        if (sign === "/" && !right.number) refuse("The expression divides by zero.");
        left = times(left, sign === "*" ? right.number : 1 / right.number);
        if (isNumber(left)) left = { number: left.number };
      } else if (sign === "*" && isNumber(left)) left = times(right, left.number);
      else refuse("A word can be multiplied or divided only by a number.");
    }
    return left;
  }

  function factor(depth) {
    let by = 1;
    for (let sign; (sign = take("+", "-"));) if (sign === "-") by = -by;
    const token = ahead.shift() ?? refuse("The expression ends where a word should follow.");
    if (typeof token !== "string") return times(token, by);
    if (token !== "(") refuse(`A word is missing before '${token}'; quote it if it is the word.`);
    if (depth === MOST_NESTING) refuse(`Brackets can be nested at most ${MOST_NESTING} deep.`);
    const inner = sum(depth + 1);
    if (!take(")")) refuse("An opening bracket is never closed.");
    return times(inner, by);
  }

  const { terms } = sum(0);
  if (ahead.length) refuse("A closing bracket has no opening one.");
  return terms ?? refuse('The expression has no word; quote a number, as in "2010", for one.');
}

// [a, b, c] for b - a + c in any order. A bracket with a and c makes those the arrow.
function asAnalogy(sum, text, table) {
  const sorted = sum.toSorted((x, y) => x[0] - y[0]);
  if (String(sorted.map(([weight]) => weight)) !== "-1,1,1") return null;
  const [a, b, c] = sorted.map(([, word]) => word);
  const isArrow = [...text.matchAll(/\(([^()]*)\)/g)].some(([, inner]) => {
    const words = new Set(valuesIn(inner, table).flatMap((v) => v.terms?.[0][1] ?? []));
    return words.size === 2 && words.has(a) && words.has(c);
  });
  return isArrow ? [a, c, b] : [a, b, c];
}
