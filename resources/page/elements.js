// Making elements. Strings among the children become text, never markup.

const part = (selector) => document.querySelector(selector);

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

const button = (text, onclick, className = "") =>
  element("button", { type: "button", onclick, className }, text);
const note = (text, className = "hint") => element("p", { className }, text);
const figure = (value, decimals) =>
  value
    .toFixed(decimals)
    .replace(/^-(?=[0.]*$)/, "")
    .replace("-", "−");

// With as many decimals as the span allows. Where its ends round apart, both are shown.
function spanned([least, most], decimals = 3) {
  const sure = Math.max(0, Math.min(decimals, Math.floor(-Math.log10((most - least) / 3))));
  const [low, high] = [least, most].map((value) => figure(value, sure));
  return low === high ? low : low + (least < 0 ? " to " : "–") + high;
}

function grid(titles, rows) {
  const line = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
  return element("table", {}, line("th", titles), ...rows.map((cells) => line("td", cells)));
}
