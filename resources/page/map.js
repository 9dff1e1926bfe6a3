// The map's camera, and what the mouse, fingers and keys do to it.

class WordMap {
  constructor(box, { pick, open, openTheme }) {
    this.box = box;
    this.pointers = new Map();
    this.chosenColours = new Set();
    new ResizeObserver(() => this.picture && this.draw()).observe(box);
    box.onpointerdown = (event) => {
      if (event.button !== 0) return;
      box.setPointerCapture(event.pointerId);
      this.pointers.set(event.pointerId, this.spot(event));
      this.travelled = this.pointers.size > 1 ? Infinity : 0;
    };
    box.onpointermove = (event) =>
      this.pointers.has(event.pointerId) ? this.drag(event) : this.hover(event);
    box.onpointerup = box.onpointercancel = (event) => {
      const isClick =
        this.pointers.delete(event.pointerId) && event.type === "pointerup" && this.travelled < 6;
      if (!isClick) return;
      // A double click is about what its first half hit, whatever lies there now.
      const [x, y] = this.spot(event),
        last = this.lastClick;
      if (last && event.timeStamp - last.time < 450 && Math.hypot(x - last.x, y - last.y) < 12)
        return last.word && open(last.word);
      const theme = this.frame.labelAt(x, y)?.theme;
      const word = !theme && this.frame.wordAt(x, y, event.pointerType === "touch" ? 20 : 9);
      this.lastClick = { x, y, word, time: event.timeStamp };
      if (theme) openTheme(theme);
      else pick(word);
    };
    box.addEventListener(
      "wheel",
      (event) => {
        event.preventDefault();
        const pixels = event.deltaY * (event.deltaMode ? 30 : event.ctrlKey ? 5 : 1);
        this.move(0, 0, 1.002 ** -pixels, this.spot(event));
      },
      { passive: false },
    );
    box.onkeydown = (event) => {
      const moves = {
        ArrowLeft: [60, 0],
        ArrowRight: [-60, 0],
        ArrowUp: [0, 60],
        ArrowDown: [0, -60],
        "+": [0, 0, 1.5],
        "=": [0, 0, 1.5],
        "-": [0, 0, 1 / 1.5],
      };
      if (!moves[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      this.move(...moves[event.key]);
    };
  }

  // A region is {x, y, width, height}; without one, the camera stays.
  show(picture, region = this.region) {
    Object.assign(this, { picture, region });
    this.draw();
  }

  scaleFor({ width, height, margin = 0 }) {
    const axes = this.picture.axes ? 40 : 0,
      across = this.box.clientWidth - axes;
    const room = [
      across - 2 * Math.min(margin, across / 5),
      this.box.clientHeight - axes - Math.min(2 * margin, 50),
    ];
    return Math.min(Math.max(room[0], 1) / width, Math.max(room[1], 1) / height);
  }

  draw() {
    const { box, picture, region } = this,
      scale = this.scaleFor(region);
    this.isWaiting = false;
    if (!box.clientWidth) return; // a step of another tab hides it
    this.frame = new Frame(
      picture,
      { x: region.x, y: region.y, scale },
      box.clientWidth,
      box.clientHeight,
      this.chosenColours,
    );
    this.frame.isClose = scale > 1.3 * this.scaleFor(picture.home);
    this.frame.draw(
      part("#map canvas"),
      part("#map svg"),
      scale > 1.9 * this.scaleFor(picture.home),
    );
  }

  // Shift by pixels, and zoom about a pixel.
  move(right, down, factor = 1, about = null) {
    const { left, width, bottom } = this.frame,
      { x, y } = this.region;
    const before = this.scaleFor(this.region),
      home = this.scaleFor(this.picture.home);
    const after = Math.max(
      Math.min(before, home / 8),
      Math.min(before * factor, Math.max(before, home * 400)),
    );
    const [across, up] = about ? [about[0] - (left + width) / 2, bottom / 2 - about[1]] : [0, 0];
    this.region = {
      x: x + (across - right) / before - across / after,
      y: y + (up + down) / before - up / after,
      width: (width - left) / after,
      height: bottom / after,
    };
    if (!this.isWaiting) requestAnimationFrame(() => this.draw());
    this.isWaiting = true;
  }

  spot(event) {
    const { left, top } = this.box.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  drag(event) {
    const [x0, y0] = this.pointers.get(event.pointerId),
      [x, y] = this.spot(event);
    const other = [...this.pointers].find(([id]) => id !== event.pointerId)?.[1];
    this.pointers.set(event.pointerId, [x, y]);
    this.travelled += Math.hypot(x - x0, y - y0);
    if (!other) return this.move(x - x0, y - y0);
    const spread =
      Math.hypot(x - other[0], y - other[1]) / (Math.hypot(x0 - other[0], y0 - other[1]) || 1);
    this.move((x - x0) / 2, (y - y0) / 2, spread, [(x + other[0]) / 2, (y + other[1]) / 2]);
  }

  hover(event) {
    const spot = this.spot(event);
    this.box.title =
      this.frame.labelAt(...spot)?.theme?.name ?? this.frame.wordAt(...spot, 9) ?? "";
    this.box.classList.toggle("pointing", this.box.title !== "");
  }
}
