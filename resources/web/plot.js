// One view on a canvas: its axes, then its shapes from the bottom up, then their text.

const PHONE = matchMedia("(max-width: 720px)");

class Plot {
  constructor(canvas, pane, recording) {
    Object.assign(this, { canvas, pane, recording });
    this.context = canvas.getContext("2d");
    this.still = document.createElement("canvas");
  }

  /** Sizes the canvas for its width. A window keeps the shape that it was computed for. */
  arrange(axes) {
    const { canvas, pane } = this;
    const [width, ratio] = [(this.width ??= canvas.clientWidth), devicePixelRatio];
    const right = axes.bare ? 0 : Math.min(pane.margin, 0.3 * width);
    const [left, top, bottom] = axes.bare ? [0, 0, 0] : [46, 22, 40];
    const inner = width - left - right;
    const tall = (inner * pane.size[1]) / pane.size[0];
    const free = Math.min(Math.max(tall, Math.min(170, pane.size[1])), PHONE.matches ? 0.55 * width : Infinity);
    const rect = { left, top, width: inner, height: Math.round(pane.rigid ? tall : free) };
    const size = [width, rect.height + top + bottom].map((side) => Math.round(side * ratio));
    if (canvas.width !== size[0] || canvas.height !== size[1]) {
      [canvas.width, canvas.height] = [this.still.width, this.still.height] = size;
      this.kept = null;
    }
    const shrink = inner / pane.size[0];
    this.scale = axes.bare ? shrink : Math.min(Math.max(Math.sqrt(shrink), 0.75), 1);
    canvas.plotted = { ...rect, window: axes.window };
    return rect;
  }

  ink(context, rect, palette) {
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.clearRect(0, 0, 1e4, 1e4);
    return new Ink(context, rect, this.recording, palette, this.scale);
  }

  /** `next` is the same view one step on, which the marks have gone a `share` of the way to. */
  draw([axesRef, under, still, trails, moving], next, share, palette) {
    const { context, recording } = this;
    const found = (refs) => refs.map((ref) => recording.pool[ref]);
    const axes = recording.pool[axesRef];
    const rect = this.arrange(axes);
    if (rect.width < 20) return;
    const fixed = found(found(still).flat());
    this.keepStill(fixed, `${still} ${axesRef}`, rect, palette, trails);
    const glides = next && next[0] === axesRef && next[3].length === trails.length;
    const marks = glides ? gliding(found(moving), found(next[4]), share) : found(moving);
    const ink = Object.assign(this.ink(context, rect, palette), { crowd: this.crowd, corner: this.corner });
    context.save();
    clip(context, rect);
    drawAll(ink, found(under));
    context.drawImage(this.still, 0, 0, this.still.width / devicePixelRatio, this.still.height / devicePixelRatio);
    trails.forEach(([ref, step], i) => {
      const gone = glides && next[3][i][1] === step + 1 ? share : 0;
      SHAPES.Trail.draw(ink, recording.pool[ref], step + gone);
    });
    drawAll(ink, marks);
    const shapes = [...found(under), ...fixed, ...marks];
    for (const [[x, y]] of shapes.filter((s) => s.kind === "Landmark").map((s) => ink.pixels(s.point))) {
      ink.taken.push([x - 7, y - 7, x + 7, y + 7]);
    }
    for (const [tail, tip] of shapes.filter((s) => s.kind === "Arrow").map((s) => SHAPES.Arrow.measure(ink, s))) {
      for (const [x, y] of [0.2, 0.4, 0.6, 0.8, 1].map((part) => between(tail, tip, part))) ink.taken.push([x - 4, y - 4, x + 4, y + 4]);
    }
    ink.lines = shapes.filter((s) => s.kind === "Line" && s.width > 1.5).map((s) => ink.pixels(s.points));
    ink.crowd = [...ink.crowd, ...marks.filter((s) => s.kind === "Markers").flatMap((s) => ink.pixels(s.points).slice(0, 100))];
    for (const shape of shapes) SHAPES[shape.kind].write?.(ink, shape);
    context.restore();
    ink.font = null; // that was restored too
    if (!axes.bare) this.drawAxes(ink, axes);
    this.describe(axes, shapes);
  }

  /** A `share` of the way from one frame to another. Steps lie between them, so nothing may glide. */
  dissolve(from, to, share, palette) {
    const { canvas, context } = this;
    const fits = (copy) => copy.palette === palette && copy.width === this.width;
    const copyOf = (refs) => {
      this.draw(refs, null, 0, palette);
      const image = new OffscreenCanvas(canvas.width, canvas.height);
      image.getContext("2d").drawImage(canvas, 0, 0);
      return { refs, palette, width: this.width, image };
    };
    this.copies = [to, from].map((refs) => this.copies?.find((copy) => copy.refs === refs && fits(copy)) ?? copyOf(refs));
    context.save();
    context.resetTransform();
    context.clearRect(0, 0, canvas.width, canvas.height);
    context.globalCompositeOperation = "lighter";
    this.copies.forEach(({ image }, i) => {
      context.globalAlpha = i ? 1 - share : share;
      context.drawImage(image, 0, 0);
    });
    context.restore();
  }

  /** The place in the window that the pointer is at. */
  pointed({ clientX, clientY }) {
    const [box, { left, top, width, height, window }] = [this.canvas.getBoundingClientRect(), this.canvas.plotted];
    const shares = [(clientX - box.left - left) / width, 1 - (clientY - box.top - top) / height];
    return window.map(([low, high], axis) => low + shares[axis] * (high - low));
  }

  /** The still layers are painted once, and say where the plot is busy. */
  keepStill(shapes, key, rect, palette, trails) {
    if (this.kept?.key === key && this.kept.palette === palette && this.kept.width === rect.width) return;
    this.kept = { key, palette, width: rect.width };
    const ink = this.ink(this.still.getContext("2d"), rect, palette);
    drawAll(ink, shapes);
    const paths = trails.map(([ref]) => ink.pixels(this.recording.pool[ref].points));
    const along = (path) => path.slice(1).flatMap((end, i) => [0, 0.25, 0.5, 0.75].map((share) => between(path[i], end, share)));
    const marked = shapes.filter((s) => s.kind === "Markers").flatMap((s) => ink.pixels(s.points));
    const busy = [...(this.recording.hidden ? [] : paths.flatMap(along)), ...marked];
    this.crowd = ink.crowd = busy.filter((_, i) => i % Math.ceil(busy.length / 500) === 0);
    const hidden = ([right, low]) => {
      const [x, y] = [rect.left + 0.4 * right * rect.width, rect.top + 0.85 * low * rect.height];
      return ink.hides([x, y, x + 0.6 * rect.width, y + 0.15 * rect.height]);
    };
    this.corner ??= [[0, 1], [1, 1], [0, 0], [1, 0]].reduce((best, one) => (hidden(one) < hidden(best) ? one : best));
  }

  drawAxes(ink, axes) {
    const { left, top, width, height } = ink.rect;
    const [context, units, room] = [this.context, this.recording.units, this.width];
    context.beginPath();
    context.rect(left + 0.5, top + 0.5, width - 1, height - 1);
    ink.outline("line", 0);
    ink.use(12);
    for (const [place, text] of spaced(axes.x, width / units, (label) => ink.width(label) + 10)) {
      const x = Math.min(left + (place * width) / units - ink.width(text) / 2, room - ink.width(text));
      ink.write(text, x, top + height + 11, "muted", false);
    }
    for (const [place, text] of spaced(axes.y, height / units, () => 18)) {
      ink.write(text, Math.max(left - 6 - ink.width(text), 0), top + (place * height) / units, "muted", false, left - 6);
    }
    const title = (text) => ink.use(text.length > 2 ? 13 : 12, text.length > 2 ? "plain" : "symbol");
    title(axes.x_title);
    ink.write(axes.x_title, left + Math.max(width - ink.width(axes.x_title), 0) / 2, top + height + 29, "muted", false, width);
    title(axes.y_title);
    ink.write(axes.y_title, left, top - 11, "muted", false, room - left);
    this.drawMargin(ink, room - left - width - 7);
  }

  /** Each label is as near its row as the others allow. */
  drawMargin(ink, room) {
    const { left, top, width, height } = ink.rect;
    const labels = ink.margin.slice(0, Math.floor(height / 14)).sort((a, b) => a[0] - b[0]);
    let above = top - 7;
    labels.forEach(([row, label], i) => {
      above = Math.min(Math.max(row || 0, above + 14), top + height - 7 - 14 * (labels.length - 1 - i));
      ink.use(12, label.style);
      let text = label.text;
      for (let half = text.length >> 1; half > 1 && ink.width(text) > 1.2 * room; half--) {
        text = `${label.text.slice(0, half - 1)}…${label.text.slice(-half)}`;
      }
      ink.write(text, left + width + 6, above, label.color, false, room);
    });
  }

  describe(axes, shapes) {
    const against = axes.x_title && axes.y_title ? `: ${axes.y_title} against ${axes.x_title}` : "";
    const said = shapes.filter((s) => s.kind === "Caption" || s.kind === "Message").map((s) => s.text);
    const text = [this.pane.title + against, ...said].join(". ");
    if (this.canvas.ariaLabel !== text) this.canvas.setAttribute("aria-label", text);
  }
}

function clip(context, { left, top, width, height }) {
  context.beginPath();
  context.rect(left, top, width, height);
  context.clip();
}

function drawAll(ink, shapes) {
  for (const shape of shapes) SHAPES[shape.kind].draw?.(ink, shape);
}

/** Every tick, or every second or third, so that their numbers do not touch. */
function spaced(ticks, pixelsPerUnit, needs) {
  const gaps = ticks.slice(1).map(([place], i) => Math.abs(place - ticks[i][0]) * pixelsPerUnit);
  const stride = Math.ceil(Math.max(...ticks.map(([, text]) => needs(text))) / Math.min(...gaps)) || 1;
  return ticks.filter((_, i) => i % stride === 0);
}

/** The shapes, with each single mark moved toward its like among the `next`. */
function gliding(shapes, next, share) {
  const field = (s) => (s.kind === "Markers" ? "points" : "point");
  const likeness = (s) => (s[field(s)]?.length === 2 ? `${s.kind} ${s.color ?? s.marker} ${s.text ?? s.marker[0]}` : null);
  const waiting = next.filter(likeness);
  return shapes.map((shape) => {
    const place = likeness(shape) ? waiting.findIndex((other) => likeness(other) === likeness(shape)) : -1;
    if (place < 0) return shape;
    const [name, [goal]] = [field(shape), waiting.splice(place, 1)];
    return { ...shape, [name]: between(shape[name], goal[name], share) };
  });
}
