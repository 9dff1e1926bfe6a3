// One frame of the map: the crowd on a canvas, and lines, marks and labels as SVG above it.

const TEXT = "var(--text)",
  MUTED = "var(--muted)",
  ACCENT = "var(--accent)",
  NEAR = "var(--near)";
const RADII = { selected: 6, answer: 5.5, predicted: 5, origin: 2.5 };
const DASHES = { offset: "9 5", side: "4 4", gap: "2 4" };
const AROUND = [
  [1, 0],
  [-1, 0],
  [0, -1],
  [0, 1],
  [1, -1],
  [1, 1],
  [-1, -1],
  [-1, 1],
];
const SLIDES = [-0.3, 0.3, -0.6, 0.6, -1, 1, -1.5, 1.5, -2, 2]; // in heights of a label
const MOST_DISCS = 6000;
const ruler = document.createElement("canvas").getContext("2d");

class Frame {
  // If any colours are `chosen`, the crowd keeps only those.
  constructor(picture, camera, width, height, chosen) {
    Object.assign(this, { picture, camera, width, height, chosen, taken: [], labels: [] });
    [this.under, this.over] = [[], []];
    this.left = picture.axes ? 40 : 0;
    this.bottom = picture.axes ? height - 40 : height;
    this.rows = [];
    for (let row = 0; row < (picture.x?.length ?? 0); row++) {
      if (chosen.size && picture.codes && !chosen.has(picture.codes[row])) continue;
      if (this.holds(this.across(picture.x[row]), this.down(picture.y[row]))) this.rows.push(row);
    }
    this.radius = Math.max(
      1.1,
      Math.min(4, Math.sqrt((width * height) / (this.rows.length + 1)) / 6.5),
    );
  }

  across(x) {
    return (x - this.camera.x) * this.camera.scale + (this.left + this.width) / 2;
  }
  down(y) {
    return (this.camera.y - y) * this.camera.scale + this.bottom / 2;
  }
  pixel([x, y]) {
    return [this.across(x), this.down(y)];
  }
  pixelOf(row) {
    return this.pixel([this.picture.x[row], this.picture.y[row]]);
  }
  holds(x, y) {
    return x >= this.left && x < this.width && y >= 0 && y < this.bottom;
  }

  draw(canvas, svg, isFine) {
    const { picture } = this;
    canvas.width = this.width * devicePixelRatio;
    canvas.height = this.height * devicePixelRatio;
    const pen = canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    if (picture.axes) this.drawAxes(pen, ...picture.axes);
    this.drawCrowd(pen);
    for (const line of picture.lines) this.drawLine(line);
    const marks = picture.marks.filter((mark) => this.holds(...this.pixel(mark.at))).slice(0, 400);
    for (const mark of marks.toReversed()) this.drawMark(mark);
    for (const mark of marks) if (mark.role !== "origin") this.labelMark(mark);
    for (const line of picture.lines) this.labelLine(line);
    if (picture.angle) this.drawAngle(picture.angle);
    const level = isFine ? 1 : 0;
    for (const { name, at, colour, number } of picture.regions?.[level] ?? []) {
      if (this.chosen.size) break;
      this.label(name, this.pixel(at), {
        colour,
        size: 15,
        bold: true,
        sides: [[0, 0], ...AROUND],
        air: 3,
        theme: { name, level, number },
      });
    }
    this.drawGuides();
    this.labelCrowd();
    if (picture.onTop) this.drawOnTop(picture.onTop);
    const box = { x: this.left, y: 0, width: this.width - this.left, height: this.bottom };
    const lines = shape("svg", { ...box, viewBox: Object.values(box).join(" ") }, ...this.under); // it clips
    svg.replaceChildren(lines, ...this.over);
  }

  labelLine({ from, to, text }) {
    const middle = this.pixel([(from[0] + to[0]) / 2, (from[1] + to[1]) / 2]),
      sides = [[0, 0], ...AROUND];
    if (text) this.label(text, middle, { colour: ACCENT, bold: true, sides, steps: 4 });
  }

  // A word that has a label keeps it, in the mark's colour.
  drawOnTop({ marks, lines }) {
    for (const mark of marks) {
      const label = this.labels.find(({ word }) => word === mark.name);
      if (label) label.text.setAttribute("fill", mark.colour);
      else this.labelMark(mark);
    }
    for (const line of lines) this.labelLine(line);
    for (const line of lines) this.drawLine(line);
    for (const mark of marks.toReversed()) this.drawMark(mark);
  }

  drawAxes(pen, acrossTitle, upTitle) {
    const { left, bottom, width, camera } = this,
      style = getComputedStyle(document.body);
    const rough = 90 / camera.scale,
      power = 10 ** Math.floor(Math.log10(rough));
    const step = power * [1, 2, 5, 10].find((times) => power * times >= rough * 0.8);
    const write = (text, x, y, turned, anchor = "middle") =>
      this.over.push(
        shape(
          "text",
          {
            "font-size": 12,
            fill: MUTED,
            "text-anchor": anchor,
            transform: `translate(${x} ${y}) rotate(${turned ? -90 : 0})`,
          },
          text,
        ),
      );
    for (const [turned, centre, length, title] of [
      [0, camera.x, width - left, acrossTitle],
      [1, camera.y, bottom, upTitle],
    ]) {
      const half = length / 2 / camera.scale;
      for (let n = Math.ceil((centre - half) / step); n * step < centre + half; n++) {
        const at = Math.round(turned ? this.down(n * step) : this.across(n * step));
        pen.fillStyle = style.getPropertyValue(n ? "--grid" : "--line");
        pen.fillRect(...(turned ? [left, at, width, 1] : [at, 0, 1, bottom]));
        const text = String(+(n * step).toPrecision(10)).replace("-", "−");
        if (Math.abs(n * step - centre) < half - 16 / camera.scale)
          write(text, ...(turned ? [34, at] : [at, bottom + 15]), turned);
      }
      const text = title.low ? `← ${title.low}    ${title.text}    ${title.high} →` : title.text;
      write(text, ...(turned ? [16, bottom / 2] : [(left + width) / 2, bottom + 33]), turned);
    }
  }

  drawCrowd(pen) {
    const { picture, radius } = this,
      { codes, palette, presence, ranks, hasBackdrop } = picture;
    const ink = picture.lines.some((line) => line.kind !== "measure") ? 0.45 : 0.8;
    const colouredInk = picture.marks.length && !picture.legend?.length ? 0.55 : 0.9;
    const opacity = (row) =>
      (codes?.[row] ? colouredInk : ink) *
      (presence ? 0.16 + (0.84 * presence[row]) / 255 : 1) *
      (hasBackdrop && ranks[row] < 3 ? (this.isClose ? 0.5 : 0.1) : 1);
    if (this.rows.length > MOST_DISCS) return this.drawSpecks(pen, opacity);
    for (const row of this.rows.toReversed()) {
      pen.fillStyle = palette[codes?.[row] ?? 0];
      pen.globalAlpha = opacity(row);
      pen.beginPath();
      pen.arc(...this.pixelOf(row), radius, 0, 2 * Math.PI);
      pen.fill();
    }
  }

  // Setting pixels is far quicker than drawing discs. The commonest words lie on top.
  drawSpecks(pen, opacity) {
    const { picture, width, height } = this,
      image = new ImageData(width + 1, height + 1);
    const { data } = image,
      square = [0, 1, image.width, image.width + 1];
    const colours = picture.palette.map((colour) =>
      colour.match(/\w\w/g).map((byte) => parseInt(byte, 16)),
    );
    for (const row of this.rows.toReversed()) {
      const corner =
        Math.floor(this.down(picture.y[row])) * image.width +
        Math.floor(this.across(picture.x[row]));
      const [red, green, blue] = colours[picture.codes?.[row] ?? 0],
        ink = opacity(row);
      for (const offset of square) {
        const at = 4 * (corner + offset);
        data[at] = red;
        data[at + 1] = green;
        data[at + 2] = blue;
        data[at + 3] += (255 - data[at + 3]) * ink;
      }
    }
    const sheet = element("canvas", { width: image.width, height: image.height });
    sheet.getContext("2d").putImageData(image, 0, 0);
    pen.drawImage(sheet, -1, -1);
  }

  drawGuides() {
    const [cx, cy] = this.pixel([0, 0]);
    for (const cosine of this.picture.rings ?? []) {
      const r = (1 - cosine) * this.camera.scale;
      this.under.unshift(shape("circle", { cx, cy, r, fill: "none", stroke: "var(--line)" }));
      [0, 3.14, 0.3, -0.3, 2.8, 3.5, 0.8, -0.8].some((turn) =>
        this.label(`cosine ${cosine}`, [cx + r * Math.sin(turn), cy - r * Math.cos(turn)], {
          colour: MUTED,
          size: 12,
          sides: [[0, 0]],
        }),
      );
    }
    for (const [name, x, y] of this.picture.spokes ?? []) {
      this.drawLine({ from: [-x, -y], to: [x, y], kind: "side", colour: MUTED });
      this.label(name, this.pixel([x, y]), { colour: MUTED, size: 12 });
    }
  }

  // In two words' own plane, the first lies along the x axis.
  drawAngle(text) {
    const [x, y] = this.pixel([0, 0]),
      radius = 50,
      turn = (parseFloat(text) * Math.PI) / 180;
    const at = (far, angle) => [x + far * Math.cos(angle), y - far * Math.sin(angle)];
    const d = `M${x} ${y}h${radius}A${radius} ${radius} 0 0 0 ${at(radius, turn)}z`;
    this.under.unshift(shape("path", { d, fill: ACCENT, "fill-opacity": 0.12, stroke: ACCENT }));
    this.label(text, at(radius + 26, turn / 2), {
      colour: ACCENT,
      bold: true,
      sides: [[0, 0], ...AROUND],
      steps: 4,
    });
  }

  drawLine({ from, to, kind, colour }) {
    const [x0, y0] = this.pixel(from),
      [x1, y1] = this.pixel(to),
      length = Math.hypot(x1 - x0, y1 - y0);
    const head = ["arrow", "offset", "vector"].includes(kind) ? Math.min(11, length / 2) : 0;
    const short = head && Math.min(5, length / 4); // of the word's dot
    const transform = `translate(${x0} ${y0}) rotate(${(Math.atan2(y1 - y0, x1 - x0) * 180) / Math.PI})`;
    this.under.push(
      shape(
        "g",
        { transform },
        shape("line", {
          class: kind,
          x2: length - short - head,
          stroke: colour,
          "stroke-width": kind === "side" ? 1 : 2,
          "stroke-dasharray": DASHES[kind] ?? "none",
        }),
        shape("path", {
          d: `M${length - short} 0l${-head} ${0.4 * head}v${-0.8 * head}z`,
          fill: colour,
        }),
      ),
    );
    if (kind === "side" || this.picture.lines.length > 40 || length > 4000) return;
    for (let gone = 16; gone < length - 16; gone += 10) {
      // labels keep off it
      this.taken.push({
        x: x0 + ((x1 - x0) * gone) / length,
        y: y0 + ((y1 - y0) * gone) / length,
        width: 1,
        height: 1,
      });
    }
  }

  drawMark({ at, role, colour }) {
    const [cx, cy] = this.pixel(at),
      r = RADII[role] ?? 4.2,
      canvas = "var(--canvas)";
    const [fill, stroke] = role === "predicted" ? [canvas, colour] : [colour, canvas];
    if (role === "selected")
      this.under.push(shape("circle", { cx, cy, r: 1.9 * r, fill, opacity: 0.16 }));
    this.under.push(shape("circle", { cx, cy, r, fill, stroke, "stroke-width": 1.5 }));
    this.taken.push({ x: cx - 3, y: cy - 3, width: 6, height: 6 });
  }

  // A label keeps to the side away from its arrow, or from the centre of the rings.
  labelMark({ name, at, role, colour }) {
    const isHere = ([x, y]) => x === at[0] && y === at[1];
    const line = this.picture.lines.find(({ from, to }) => isHere(from) || isHere(to));
    const otherEnd = line && (isHere(line.from) ? line.to : line.from);
    const [x, y] = this.picture.rings ? [0, 0] : (otherEnd ?? at);
    const towards = ([right, down]) =>
      (right * (x - at[0]) - (down * (y - at[1])) / 3) / (right ** 2 + down ** 2);
    const isMain = role === "selected" || role === "answer";
    const [first, ...others] = AROUND.toSorted((a, b) => towards(a) - towards(b));
    const isThronged = line && !isMain && this.picture.lines.length > 20; // the rest wait for a zoom
    const slid = first[1] ? [] : SLIDES.map((slide) => [...first, slide]);
    this.label(name, this.pixel(at), {
      size: (isMain ? 15 : role === "near" ? 13 : 14) - (this.width < 500),
      bold: true,
      reach: (RADII[role] ?? 4.2) + 3,
      colour: role === "source" || role === "target" ? TEXT : colour,
      steps: isThronged ? 1 : isMain || line ? 6 : 3,
      sides: [
        first,
        ...slid.slice(0, line && !isThronged ? undefined : 4),
        ...(isThronged ? [] : others),
      ],
      word: role === "predicted" ? null : name,
    });
  }

  // The commonest word in each cell of a grid that pans with the map, so that labels hold still.
  labelCrowd() {
    const { picture, rows } = this;
    if (!picture.hasBackdrop) return this.labelRows(rows, rows.length > 800 ? [2] : [2, 1], 2);
    // From the middle outwards, so that the crowded words get the places beside them.
    const featured = rows.filter((row) => picture.ranks[row] === 3),
      off = (row) => Math.hypot(picture.x[row], picture.y[row]);
    if (featured.length <= 150) featured.sort((a, b) => off(a) - off(b));
    this.labelRows(featured, [3], 8);
    if (this.isClose) this.labelRows(rows, [2], 2, MUTED);
  }

  labelRows(rows, wanted, steps, colour = this.picture.marks.length ? MUTED : TEXT) {
    const { picture } = this,
      { ranks, presence, marks } = picture,
      few = rows.length <= (picture.isWordy ? 25 : 150);
    const marked = new Set(marks.map((mark) => mark.name)),
      cells = new Set(),
      [x0, y0] = this.pixel([0, 0]);
    const air = few
      ? 0
      : picture.lines.length || picture.isWordy
        ? 16
        : Math.min(12, rows.length / 80);
    for (const rank of wanted) {
      for (const row of rows) {
        if (ranks[row] !== rank || presence?.[row] < 128) continue;
        const [x, y] = this.pixelOf(row),
          word = picture.words[row];
        const cell = few
          ? row
          : Math.floor((x - x0) / (30 + 3 * air)) * 1e6 + Math.floor((y - y0) / (16 + air));
        if (cells.has(cell) || marked.has(word)) continue;
        cells.add(cell);
        const style = { colour, reach: this.radius + 2, air, word };
        if (
          this.label(word, [x, y], {
            ...style,
            sides: few ? AROUND : AROUND.slice(0, 2),
            steps: few ? steps : 1,
          })
        ) {
          this.under.unshift(
            shape("circle", {
              cx: x,
              cy: y,
              r: Math.max(this.radius, 2.4),
              fill: picture.palette[picture.codes?.[row] ?? 0],
            }),
          );
        }
      }
    }
  }

  // On the first free side of its point, and further off with each of the steps.
  label(
    name,
    [x, y],
    { colour, size = 13, bold, sides = AROUND, reach = 6, steps = 1, air = 0, word, theme },
  ) {
    if (!this.holds(x, y)) return false;
    const letters = [...name.replace(/ #\d+$/, "")], // which only tells repeated labels apart
      text = letters.length > 32 ? letters.slice(0, 31).join("") + "…" : letters.join("");
    const weight = bold ? 600 : 400,
      font = `${weight} ${size}px system-ui, sans-serif`;
    if (Frame.font !== font) ruler.font = Frame.font = font;
    const width = ruler.measureText(text).width + 4,
      height = 1.2 * size;
    for (let step = 0; step < steps; step++) {
      for (const [right, down, slide = 0] of sides) {
        const away = (reach + step * height * 0.8) * (right && down ? 0.75 : 1);
        const box = {
          x: x + right * (away + width / 2) - width / 2,
          y: y + down * (away + height / 2) + (slide - 0.5) * height,
          width,
          height,
        };
        if (!right) box.x = Math.max(this.left, Math.min(box.x, this.width - width - 1));
        const overlaps = (other) =>
          box.x - air < other.x + other.width &&
          other.x < box.x + width + air &&
          box.y - air < other.y + other.height &&
          other.y < box.y + height + air;
        if (
          !this.holds(box.x, box.y) ||
          !this.holds(box.x + width, box.y + height) ||
          this.taken.some(overlaps)
        )
          continue;
        this.taken.push(box);
        if (step || Math.abs(slide) > 0.5) {
          const x2 = Math.max(box.x, Math.min(x, box.x + width)),
            y2 = Math.max(box.y, Math.min(y, box.y + height));
          this.under.unshift(shape("line", { x1: x, y1: y, x2, y2, stroke: MUTED, opacity: 0.6 }));
        }
        const place = {
          x: box.x + 2,
          y: box.y + 0.8 * height,
          "font-size": size,
          "font-weight": weight,
        };
        const written = shape("text", { ...place, fill: colour, class: "label" }, text);
        this.labels.push({ ...box, word, theme, text: written });
        return this.over.push(written);
      }
    }
    return false;
  }

  labelAt(x, y) {
    return this.labels.find(
      (box) => x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height,
    );
  }

  // A label, else the nearest mark or dot within reach.
  wordAt(x, y, reach) {
    let word = this.labelAt(x, y)?.word;
    const consider = (name, [across, down]) => {
      const distance = Math.hypot(across - x, down - y);
      if (distance < reach) [word, reach] = [name, distance];
    };
    const marks = this.picture.marks.filter((mark) => !["predicted", "origin"].includes(mark.role));
    if (!word) for (const mark of marks) consider(mark.name, this.pixel(mark.at));
    if (!word) for (const row of this.rows) consider(this.picture.words[row], this.pixelOf(row));
    return word;
  }
}
