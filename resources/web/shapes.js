// Draws each kind of shape in gdviz/pictures/shapes.py. gdviz/files/web/pool.py says how they are packed.
"use strict";

const SANS = 'Inter, system-ui, -apple-system, "Segoe UI", Roboto, sans-serif';
const FONTS = {
  plain: (size) => `${size}px ${SANS}`,
  bold: (size) => `600 ${size}px ${SANS}`,
  symbol: (size) => `italic ${1.35 * size}px "STIX Two Text", Georgia, "Times New Roman", serif`,
};
// How far each corner of a marker reaches, going round from the top.
const CORNERS = {
  triangle: [1.3, 1.3, 1.3],
  wedge: [-1.3, -1.3, -1.3],
  diamond: [1.25, 1.25, 1.25, 1.25],
  star: [1.3, 0.55, 1.3, 0.55, 1.3, 0.55, 1.3, 0.55, 1.3, 0.55],
};
const SIDES = [[1, 0], [1, -1], [-1, 0], [-1, -1], [1, 1], [-1, 1], [0, -1.5], [0, 1.5]];

const summed = (changes) => {
  let total = 0;
  return changes.map((change) => (total += change));
};

/** The shape of an image, and its shades. */
function shadesOf([shape, stride, letters]) {
  return [shape, summed(Array.from(letters, (letter) => stride * (letter.charCodeAt(0) - 79)))];
}

/** Pairs of coordinates. A break in a line is a pair of NaN. */
function unpacked(changes) {
  if (changes.pairs) return changes.pairs;
  const pairs = [];
  for (let i = 0, x = 0, y = 0; i < changes.length; ) {
    if (changes[i] === null) pairs.push([NaN, NaN]), i++;
    else pairs.push([(x += changes[i++]), (y += changes[i++])]);
  }
  return (changes.pairs = pairs);
}

/** The theme's colours by role, and a store of what is slow to make. A tint is [role, other role, share of the other, opacity]. */
class Palette {
  constructor() {
    this.style = getComputedStyle(document.documentElement);
    this.known = new Map();
  }

  parts(color) {
    if (typeof color === "string") {
      const hex = this.style.getPropertyValue(`--${color}`).trim().slice(1);
      if (!hex) throw new Error(`The palette has no role "${color}"`);
      return hex.padEnd(8, "f").match(/../g).map((pair) => parseInt(pair, 16));
    }
    const [own, other, share, opacity] = [this.parts(color[0]), this.parts(color[1]), ...color.slice(2)];
    return own.map((part, i) => (part + share * (other[i] - part)) * (i === 3 ? opacity : 1));
  }

  once(key, make) {
    if (!this.known.has(key)) this.known.set(key, make());
    return this.known.get(key);
  }

  css(color) {
    return this.once(String(color), () => {
      const [red, green, blue, alpha] = this.parts(color);
      return `rgba(${red},${green},${blue},${alpha / 255})`;
    });
  }

  /** A ramp's colour at each shade from 0 to `top`, packed as an image holds it. */
  table(ramp, top) {
    return this.once(`ramp ${ramp}`, () => {
      const stops = ramp.map((color) => this.parts(color));
      const colors = Array.from({ length: top + 1 }, (_, shade) => {
        const place = (shade / top) * (stops.length - 1);
        const [low, high] = [stops[Math.floor(place)], stops[Math.ceil(place)]];
        return low.map((part, i) => part + (place % 1) * (high[i] - part));
      });
      return new Uint32Array(Uint8ClampedArray.from(colors.flat()).buffer);
    });
  }
}

/** A canvas, and the rectangle on it that the window fills. `scale` is that of lines and markers. */
class Ink {
  constructor(context, rect, recording, palette, scale) {
    Object.assign(this, { context, rect, recording, palette, scale });
    this.taken = []; // boxes that later text keeps clear of
    this.crowd = []; // points that text would rather not hide
    this.lines = []; // and lines, each as its points
    this.margin = []; // labels for the right margin
    this.corner = [0, 1]; // for captions that name none
  }

  pixels(changes) {
    const { left, top, width, height } = this.rect;
    const [across, down] = [width / this.recording.units, height / this.recording.units];
    return unpacked(changes).map((pair) => [left + pair[0] * across, top + pair[1] * down]);
  }

  holds(point, slack = 0) {
    const { left, top, width, height } = this.rect;
    const x = point[0], y = point[1];
    return x >= left - slack && x <= left + width + slack && y >= top - slack && y <= top + height + slack;
  }

  trace(points) {
    let down = false;
    for (const point of points) {
      const x = point[0], y = point[1];
      if (down && x === x) this.context.lineTo(x, y);
      else if ((down = x === x)) this.context.moveTo(x, y);
    }
  }

  outline(color, width, dashed) {
    const context = this.context;
    context.strokeStyle = this.palette.css(color);
    context.lineWidth = width = width ? width * this.scale : 0.8;
    context.lineCap = dashed ? "butt" : "round";
    context.lineJoin = "round";
    if (dashed) context.setLineDash([3.5 * width, 2.5 * width]);
    context.stroke();
    if (dashed) context.setLineDash([]);
  }

  fill(color, rule = "nonzero") {
    this.context.fillStyle = this.palette.css(color);
    this.context.fill(rule);
  }

  stroke(points, color, width, dashed) {
    // Points very far out were drawn in, so a segment between two of them would be misplaced.
    const far = (point) => point && point[0] === point[0] && !this.holds(point, 50 * this.rect.width);
    this.context.beginPath();
    this.trace(points.some(far) ? points.flatMap((p, i) => (far(p) && far(points[i - 1]) ? [[NaN], p] : [p])) : points);
    this.outline(color, width, dashed);
  }

  stamp(points, [symbol, size, fill, edge, edgeWidth]) {
    const [context, r] = [this.context, (size * this.scale) / 2];
    for (const [x, y] of points.filter((point) => this.holds(point, 30))) {
      context.beginPath();
      if (symbol === "circle") context.arc(x, y, r, 0, 2 * Math.PI);
      else if (symbol === "square") context.rect(x - r, y - r, 2 * r, 2 * r);
      else if (symbol === "cross") this.trace([[x - r, y - r], [x + r, y + r], [NaN], [x - r, y + r], [x + r, y - r]]);
      else {
        const turn = (2 * Math.PI) / CORNERS[symbol].length;
        this.trace(CORNERS[symbol].map((reach, k) => [x + r * reach * Math.sin(k * turn), y - r * reach * Math.cos(k * turn)]));
        context.closePath();
      }
      if (fill) this.fill(fill);
      if (edge) this.outline(edge, edgeWidth);
    }
  }

  arrowhead([x, y], [u, v], size, color) {
    const [backX, backY, half] = [x - size * u, y - size * v, 0.45 * size];
    this.context.beginPath();
    this.trace([[x, y], [backX + half * v, backY - half * u], [backX - half * v, backY + half * u]]);
    this.fill(color);
  }

  /** Fills a box with `rows` × `columns` cells. `colorOf` gives each one's colour, or nothing. */
  raster(rows, columns, colorOf, [left, top, right, bottom], smooth) {
    const image = new ImageData(columns, rows);
    const cells = new Uint32Array(image.data.buffer);
    for (let i = 0; i < cells.length; i++) cells[i] = colorOf(i) ?? 0;
    const source = this.palette.once(`canvas ${rows} ${columns}`, () =>
      new OffscreenCanvas(columns, rows).getContext("2d", { willReadFrequently: true }),
    );
    source.putImageData(image, 0, 0);
    this.context.imageSmoothingEnabled = smooth;
    this.context.drawImage(source.canvas, left, top, right - left, bottom - top);
  }

  // Text

  use(size, style = "plain") {
    const font = FONTS[style](size);
    if (font !== this.font) this.context.font = this.font = font;
    this.context.textBaseline = "middle";
    this.context.textAlign = "left";
  }

  width(text) {
    return this.palette.once(`${this.font} ${text}`, () => this.context.measureText(text).width);
  }

  write(text, x, y, color, halo = true, room = undefined) {
    const context = this.context;
    if (halo) {
      Object.assign(context, { strokeStyle: this.palette.css(["card", "card", 0, 0.9]), lineWidth: 3.5, lineJoin: "round" });
      context.strokeText(text, x, y, room);
    }
    context.fillStyle = this.palette.css(color);
    context.fillText(text, x, y, room);
  }

  isFree([left, top, right, bottom]) {
    return !this.taken.some(([l, t, r, b]) => left < r && l < right && top < b && t < bottom);
  }

  hides(box) {
    const [left, top, right, bottom] = box;
    let count = 3 * this.lines.filter((line) => line.some((end, i) => i && crosses(line[i - 1], end, box))).length;
    for (const point of this.crowd) count += left < point[0] && point[0] < right && top < point[1] && point[1] < bottom;
    return count;
  }

  /** On the free side that hides least, of any of the points. With none free it is left out. */
  beside(points, text, color, style) {
    this.use(13, style);
    const [half, places] = [this.width(text) / 2 + 2, []];
    for (const [right, down] of SIDES) {
      if (places.some(([hidden]) => !hidden)) break;
      for (const [x, y] of points.filter((point) => this.holds(point))) {
        const [midX, midY] = [x + right * (10 + half), y + down * 14];
        const box = [midX - half, midY - 8, midX + half, midY + 8];
        if (this.holds(box) && this.holds(box.slice(2)) && this.isFree(box)) places.push([this.hides(box), box]);
      }
    }
    if (!places.length) return;
    const box = places.reduce((best, place) => (place[0] < best[0] ? place : best))[1];
    this.taken.push(box);
    this.write(text, box[0] + 2, box[1] + 8, color);
  }

  wrapped(text, room) {
    const lines = [];
    for (const word of text.split(" ")) {
      if (lines.length && this.width(`${lines.at(-1)} ${word}`) <= room) lines.push(`${lines.pop()} ${word}`);
      else lines.push(word);
    }
    return lines;
  }
}

// `draw` makes a shape's marks. `write` adds its text, over everything else.
const SHAPES = {
  Line: { draw: (ink, s) => ink.stroke(ink.pixels(s.points), s.color, s.width, s.dashed) },

  Trail: {
    draw(ink, s, step) {
      const [steps, all] = [(s.reached ??= summed(s.steps)), ink.pixels(s.points)];
      const count = steps.findLastIndex((at) => at <= step) + 1;
      const points = all.slice(0, count);
      const apart = (p, i) => i > 0 && Math.hypot(p[0] - all[i - 1][0], p[1] - all[i - 1][1]) > 4;
      const dots = s.joined ? (s.dotted ? points.filter(apart) : []) : points.slice();
      if (count && steps[count] - step < 1) points.push(between(all[count - 1], all[count], step % 1));
      if (s.joined) ink.stroke(points, s.color, s.width, s.dashed);
      ink.stamp(dots, ["circle", 2 * s.width + 1, s.color]);
    },
  },

  Links: {
    draw(ink, s) {
      const ends = ink.pixels(s.ends);
      ink.pixels(s.starts).forEach(([x, y], i) => {
        const [toX, toY] = ends[i];
        ink.context.beginPath();
        ink.context.moveTo(x, y);
        ink.context.bezierCurveTo((x + toX) / 2, y, (x + toX) / 2, toY, toX, toY);
        ink.outline(s.color, s.widths[i] || 0.05);
      });
    },
  },

  Markers: { draw: (ink, s) => ink.stamp(ink.pixels(s.points), s.marker) },

  Landmark: {
    /** Where it is, or else where the edge points to it, and in which direction. */
    place(ink, s) {
      const [[x, y]] = ink.pixels(s.point);
      if (x !== x || ink.holds([x, y])) return [[x, y]];
      const { left, top, width, height } = ink.rect;
      const [u, v] = [x - left - width / 2, y - top - height / 2];
      const share = 1 / Math.max(Math.abs(u) / (width / 2 - 2), Math.abs(v) / (height / 2 - 2));
      const length = Math.hypot(u, v);
      return [[left + width / 2 + share * u, top + height / 2 + share * v], [u / length, v / length]];
    },
    draw(ink, s) {
      const [point, along] = this.place(ink, s);
      if (along) ink.arrowhead(point, along, 15, s.color);
      else ink.stamp([point], s.marker);
    },
    write(ink, s) {
      if (s.label) ink.beside([this.place(ink, s)[0]], s.label, s.color, s.style);
    },
  },

  Arrow: {
    measure(ink, s) {
      const [[tail], [tip]] = [ink.pixels(s.start), ink.pixels(s.end)];
      return [tail, tip, Math.hypot(tip[0] - tail[0], tip[1] - tail[1])];
    },
    draw(ink, s) {
      const [tail, tip, length] = this.measure(ink, s);
      if (!(length > 3)) return;
      const head = Math.min(11, 0.6 * length);
      ink.stroke([tail, between(tail, tip, 1 - (0.8 * head) / length)], s.color, 2, s.dashed);
      ink.arrowhead(tip, tip.map((end, i) => (end - tail[i]) / length), head, s.color);
    },
    write(ink, s) {
      const [tail, tip, length] = this.measure(ink, s);
      if (s.label && length > 14) ink.beside([between(tail, tip, Math.min(120 / length, 1))], s.label, s.color);
    },
  },

  Area: {
    draw(ink, s) {
      const { left, top, width, height } = ink.rect;
      ink.context.beginPath();
      ink.trace(ink.pixels(s.outline));
      if (s.outside) ink.context.rect(left, top, width, height);
      ink.fill(s.color, "evenodd");
    },
  },

  Image: {
    draw(ink, s) {
      const [[[rows, columns], shades], which] = [shadesOf(s.shades), summed(s.which)];
      const tables = s.ramps.map((ramp) => ink.palette.table(ramp, ink.recording.shades));
      const [[left, top], [right, bottom]] = ink.pixels(s.points);
      // Samples lie at the centres of cells, so the image reaches half a cell further.
      const [x, y] = [(right - left) / Math.max(columns - 1, 1) / 2, (bottom - top) / Math.max(rows - 1, 1) / 2];
      ink.raster(rows, columns, (i) => tables[which[i] ?? 0][shades[i]], [left - x, top - y, right + x, bottom + y], true);
    },
  },

  Tiles: {
    draw(ink, s) {
      const [[[count, rows, columns], shades], corners] = [shadesOf(s.shades), ink.pixels(s.boxes)];
      for (let k = 0; k < count; k++) {
        const table = ink.palette.table(s.ramps[k % s.ramps.length], ink.recording.shades);
        const box = [...corners[2 * k], ...corners[2 * k + 1]];
        ink.raster(rows, columns, (i) => table[shades[k * rows * columns + i]], box, Boolean(s.smooth));
      }
    },
  },

  Text: {
    write(ink, s) {
      const [[x, y]] = ink.pixels(s.point);
      ink.use(Math.max(s.size * Math.min(ink.scale, 1.2), Math.min(s.size, 11)), s.bold ? "bold" : "plain");
      const left = x - s.align * ink.width(s.text);
      ink.write(s.text, left, y, s.color, false, Math.max(ink.rect.left + ink.rect.width - left, 1));
    },
  },

  Label: {
    write(ink, s) {
      const points = ink.pixels(s.point);
      if (s.place === "margin") return void ink.margin.push([points[0][1], s]);
      if (s.place === "beside") return ink.beside(points, s.text, s.color, s.style);
      ink.use(12, s.style);
      const [[x, y], half] = [points[0], ink.width(s.text) / 2];
      ink.taken.push([x - half, y - 8, x + half, y + 8]);
      ink.write(s.text, x - half, y, s.color);
    },
  },

  Caption: {
    write(ink, s) {
      const [{ left, top, width, height }, [right, low]] = [ink.rect, s.corner ?? ink.corner];
      ink.use(12, s.style);
      const lines = ink.wrapped(s.text, width - 16);
      for (const line of low ? lines.reverse() : lines) {
        const x = left + 7 + right * (width - 14 - ink.width(line));
        const box = (y) => [x, y - 7.5, x + ink.width(line), y + 7.5];
        let y = top + 13 + low * (height - 26);
        for (let tries = 0; tries < 12 && !ink.isFree(box(y)); tries++) y += low ? -16 : 16;
        ink.taken.push(box(y));
        ink.write(line, x, y, s.color);
      }
    },
  },

  Message: {
    write(ink, s) {
      const { left, top, width, height } = ink.rect;
      ink.use(15);
      ink.wrapped(s.text, width - 24).forEach((line, row, lines) => {
        const y = top + height / 2 + 20 * (row - (lines.length - 1) / 2);
        ink.write(line, left + (width - ink.width(line)) / 2, y, "muted", false);
      });
    },
  },
};

const between = (from, to, share) => from.map((part, i) => part + share * (to[i] - part));

function crosses([x0, y0], [x1, y1], [left, top, right, bottom]) {
  const near = Math.max(x0, x1) > left && Math.min(x0, x1) < right && Math.max(y0, y1) > top && Math.min(y0, y1) < bottom;
  const side = (x, y) => Math.sign((x1 - x0) * (y - y0) - (y1 - y0) * (x - x0));
  return near && Math.abs(side(left, top) + side(right, top) + side(left, bottom) + side(right, bottom)) < 4;
}
