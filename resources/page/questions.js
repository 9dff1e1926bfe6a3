// A step's question. Its texts are HTML that the app made from Markdown, with all else escaped.

const marked = (html) => element("div", { innerHTML: html });
// There is no case folding in JavaScript; up and then down comes to the same.
const folded = (text) =>
  text
    .normalize("NFC")
    .replaceAll("’", "'")
    .toUpperCase()
    .toLowerCase()
    .replace(/^[ "“”.,;:!?]+|[ "“”.,;:!?]+$/g, "");

// An answer that is only punctuation has to be typed as it is.
const isSame = (word, reply) =>
  folded(word) ? folded(word) === folded(reply) : word === reply.trim();

// What it may mean: a comma may part thousands, or be the decimal point.
function numbersIn(reply) {
  const text = reply.replaceAll("−", "-").replace(/\s|[%°.]+\s*$/g, ""),
    readings = [text.replaceAll(",", ".")];
  if (/^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/.test(text)) readings.push(text.replaceAll(",", ""));
  return readings.filter((each) => /^[-+]?(\d+\.?\d*|\.\d+)$/.test(each)).map(Number);
}

function ask(form, question, onJudged) {
  if (!question) return form.replaceChildren();
  const verdict = element("div", { role: "status" }),
    input = element("input", { ariaLabel: "Your answer", autocapitalize: "none" });
  const reveal = () => {
    if (question.kind !== "hidden") onJudged(false);
    verdict.replaceChildren(marked(question.answer), marked(question.why));
  };
  const judge = (isRight) => {
    onJudged(isRight);
    verdict.replaceChildren(
      ...(isRight
        ? [
            note("Right.", "right"),
            ...(question.kind === "number" ? [marked(question.answer)] : []),
            marked(question.why),
          ]
        : [note("Not quite.", "problem"), marked(question.hint)]),
    );
  };
  const choices = question.choices.map(({ text, isRight }) =>
    button(
      marked(text),
      ({ currentTarget }) => {
        currentTarget.classList.add(isRight ? "right" : "problem");
        judge(isRight);
      },
      "choice",
    ),
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    if (question.kind === "word")
      return judge(question.words.some((word) => isSame(word, input.value)));
    const numbers = numbersIn(input.value);
    if (!numbers.length)
      return verdict.replaceChildren(note("Type a number, such as 0.5.", "problem"));
    judge(
      question.number !== null &&
        numbers.some((each) => Math.abs(each - question.number) <= question.within + 1e-9),
    );
  };
  const row = (...children) => element("div", { className: "row" }, ...children);
  const typed = ["word", "number"].includes(question.kind)
    ? [row(input, element("button", {}, "Check"))]
    : [];
  const hint = question.hint
    ? [button("Hint", () => verdict.replaceChildren(marked(question.hint)))]
    : [];
  form.replaceChildren(
    marked(question.ask),
    ...choices,
    ...typed,
    row(...hint, button("Show the answer", reveal)),
    verdict,
  );
}
