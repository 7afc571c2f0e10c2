// Builds each figure's controls, and shows the frame that they choose. gdviz has computed them all.

const root = document.documentElement;
const STILL = matchMedia("(prefers-reduced-motion)");
const players = [];
let palette;

/** An element. Strings among its children are text, whatever they hold. */
function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

const say = (node, text) => node.textContent === text || (node.textContent = text);

function range(name, last, color, moved) {
  const input = element("input", { type: "range", min: 0, max: last, "aria-label": name, style: `--own:var(--${color})` });
  input.addEventListener("input", () => moved(Number(input.value)));
  return input;
}

function showOn(input, position, text) {
  input.value = position;
  input.style.setProperty("--filled", `${(100 * position) / (Number(input.max) || 1)}%`);
  input.setAttribute("aria-valuetext", text);
}

/** A view that is words and numbers. Its formulas are outlines that gdviz has typeset. */
class Words {
  constructor(box, recording) {
    Object.assign(this, { pool: recording.pool, shown: [] });
    this.parts = ["rules", "lines", "table"].map((name) => box.appendChild(element("div", { class: name })));
  }

  draw(refs) {
    const [rules, lines, table] = this.parts;
    const row = ([color, ...cells]) => element("tr", { style: `color:var(--${color})` }, ...cells.map((cell) => element("td", {}, cell)));
    const writers = [
      (typeset) => (rules.innerHTML = typeset),
      (texts) => lines.replaceChildren(...texts.map((text) => element("p", {}, text))),
      (rows) => table.replaceChildren(element("table", {}, ...rows.map(row))),
    ];
    refs.forEach((ref, i) => ref === this.shown[i] || writers[i](this.pool[ref]));
    this.shown = refs;
  }
}

class Player {
  constructor(figure, recording) {
    Object.assign(this, { figure, recording, time: recording.playhead, share: 0, playing: false });
    this.setting = recording.dials.map((dial) => dial.home);
    this.readout = element("figcaption", { id: `${figure.parentNode.id}-readout` });
    this.goal = element("p", { class: "standing", role: "status" });
    this.verdict = element("div", { class: "verdict" });
    figure.replaceChildren((this.stage = this.buildViews()), this.readout, this.buildControls());
    (figure.querySelector(".explain") ?? (recording.hidden ? this.stage : null))?.append(this.verdict);
    let width = figure.clientWidth;
    new ResizeObserver(() => {
      if (width === figure.clientWidth) return;
      width = figure.clientWidth;
      requestAnimationFrame(() => {
        this.stage.style.minHeight = "";
        for (const view of this.views) view.width = null;
        this.show();
      });
    }).observe(figure);
    // The views grow and never shrink, so that the controls under them hold still.
    const hold = () => requestAnimationFrame(() => (this.stage.style.minHeight = `${this.stage.offsetHeight}px`));
    new ResizeObserver(hold).observe(this.stage);
    new IntersectionObserver(([seen]) => seen.isIntersecting || this.play(false)).observe(figure);
    this.choose(this.setting);
    if (recording.dials[0]?.values) this.followPointer(this.views[recording.panes.findIndex(({ name }) => name === "surface")]);
  }

  /** A tap or a drag on the surface moves the start to the nearest place that was computed. */
  followPointer(plot) {
    const follow = (event) => {
      const point = plot.pointed(event);
      for (const { axis, values } of this.recording.dials.filter((dial) => dial.values)) {
        const away = values.map((value) => Math.abs(value - point[axis]));
        this.move(axis, away.indexOf(Math.min(...away)));
      }
    };
    plot.canvas.classList.add("movable");
    plot.canvas.addEventListener("click", follow);
    plot.canvas.addEventListener("pointermove", (event) => event.buttons && (event.pointerType !== "touch" || Math.abs(event.movementX) > Math.abs(event.movementY)) && follow(event));
  }

  buildViews() {
    const panes = this.recording.panes;
    const edges = (side, length) => [...new Set(panes.flatMap(({ place }) => [place[side], place[side] + place[length]].map((edge) => edge.toFixed(3))))].sort();
    const [columns, rows] = [edges(0, 2), edges(1, 3)];
    const line = (lines, edge) => lines.indexOf(edge.toFixed(3)) + 1;
    const tracks = columns.slice(1).map((edge, i) => `minmax(0,${(100 * (edge - columns[i])).toFixed(1)}fr)`);
    const stage = element("div", { class: `views of-${panes.length}`, style: `--columns:${tracks.join(" ")}` });
    this.views = panes.map((pane) => {
      const [left, top, width, height] = pane.place;
      const area = [line(rows, top), line(columns, left), line(rows, top + height), line(columns, left + width)];
      const box = stage.appendChild(element("div", { class: `view ${pane.name}`, style: `--area:${area.join("/")}` }));
      box.append(element("h4", {}, pane.title));
      if (!pane.size) return new Words(box.appendChild(element("div", { class: "words" })), this.recording);
      const canvas = element("canvas", { role: "img", "aria-describedby": this.readout.id });
      return new Plot(box.appendChild(canvas), pane, this.recording);
    });
    return stage;
  }

  buildControls() {
    const button = (name, kind, pressed, ...text) => {
      const made = element("button", { class: kind, "aria-label": name, title: name }, ...text);
      made.addEventListener("click", pressed);
      return made;
    };
    this.toggle = button("Play", "play", () => this.play(!this.playing));
    this.scrubber = range("Playhead", 1, "accent", (place) => this.goTo(place));
    this.clock = element("span", { class: "clock" });
    this.reveal = button("Reveal the outcome", "pill", () => this.goTo(this.frame.hidden ? Infinity : 0));
    const back = button("Step back", "back", () => this.goTo(this.place - 1));
    const on = button("Step forward", "on", () => this.goTo(this.place + 1));
    const transport = element("div", { class: "transport" }, this.toggle, back, on, this.scrubber, this.clock);
    if (this.recording.hidden) transport.append(this.reveal);
    const dials = element("div", { class: `dials${this.recording.dials.length < 3 ? " few" : ""}` });
    this.dials = this.recording.dials.map((dial, index) => this.buildDial(dial, (place) => this.move(index, place), dials));
    this.reset = button("Put the controls back", "pill", () => this.choose(this.recording.dials.map((dial) => dial.home)), "Reset");
    if (this.dials.length) dials.append(this.reset);
    return element("div", { class: "controls" }, this.goal, transport, dials);
  }

  /** Gives the function that shows a position on it. */
  buildDial(dial, moved, parent) {
    if (!dial.symbol) {
      const list = element("select", { "aria-label": dial.name }, ...dial.texts.map((text) => element("option", {}, text)));
      list.addEventListener("change", () => moved(list.selectedIndex));
      parent.append(list);
      return (position) => (list.selectedIndex = position);
    }
    const color = this.recording.colors[dial.run] ?? "accent";
    const [input, value] = [range(dial.name, dial.texts.length - 1, color, moved), element("span", { class: "value" })];
    const symbol = element("span", { class: "symbol", style: `color:var(--${color})` }, dial.symbol);
    parent.append(element("label", { class: "dial", title: dial.name }, symbol, input, value));
    return (position) => (showOn(input, position, dial.texts[position]), say(value, dial.texts[position]));
  }

  /** The other dials stay where they are if that was computed, and otherwise go back. */
  move(index, position) {
    const { dials, together, variants } = this.recording;
    const keeping = (kept) => dials.map((dial, i) => (i === index ? position : kept(i) ? this.setting[i] : dial.home));
    const settings = [() => true, (i) => together.includes(i), () => false].map(keeping);
    this.choose(settings.find((setting) => variants[setting]) ?? this.setting);
  }

  choose(setting) {
    this.setting = setting;
    this.frames = this.recording.variants[setting];
    setting.forEach((position, i) => this.dials[i](position));
    this.reset.disabled = setting.every((position, i) => position === this.recording.dials[i].home);
    this.scrubber.max = this.frames.length - 1;
    this.place = this.frames.findLastIndex((frame) => frame.time <= this.time);
    this.show();
  }

  goTo(place) {
    this.play(false);
    this.rest(place);
    this.show();
  }

  /** At the end, the playhead stays there when a dial makes the runs longer. */
  rest(place) {
    const last = this.frames.length - 1;
    this.place = Math.min(Math.max(place, 0), last);
    this.time = this.place === last ? Infinity : this.frame.time;
  }

  /** How many pixels of its height are on the screen. */
  get inView() {
    const { top, bottom } = this.figure.getBoundingClientRect();
    return Math.max(Math.min(bottom, innerHeight) - Math.max(top, 0), 0);
  }

  get frame() {
    return this.frames[this.place];
  }

  play(playing) {
    if (playing === this.playing) return;
    if (playing && this.place === this.frames.length - 1) this.rest(0);
    Object.assign(this, { playing, share: 0 });
    this.toggle.classList.toggle("playing", playing);
    for (const name of ["aria-label", "title"]) this.toggle.setAttribute(name, playing ? "Pause" : "Play");
    cancelAnimationFrame(this.request);
    let before;
    const tick = (now) => {
      this.request = requestAnimationFrame(tick);
      this.advance(Math.min((now - (before ?? now)) / 1000, 0.1));
      before = now;
    };
    if (playing) this.request = requestAnimationFrame(tick);
    else this.show();
  }

  /** At the scene's speed, except that it does not dwell on steps that were left out. */
  advance(seconds) {
    const next = this.frames[this.place + 1];
    if (!next) return this.play(false);
    const gap = next.time - this.frame.time;
    this.share += seconds / Math.max(Math.min(gap / (this.recording.speed ?? Infinity), gap > 1 ? 0.2 : 2), 1 / 60);
    if (this.share >= 1) {
      this.rest(this.place + 1);
      this.share = Math.min(this.share - 1, 0.5);
    }
    this.show();
  }

  show() {
    const { frame, recording } = this;
    const next = this.frames[this.place + 1];
    const between = this.share > 0 && next && !STILL.matches;
    if (!between && this.playing && this.shown === frame) return;
    const glides = between && next.time === frame.time + 1;
    this.views.forEach((view, i) => {
      if (between && !glides && view.dissolve) view.dissolve(frame.panes[i], next.panes[i], this.share, palette);
      else view.draw(frame.panes[i], glides && next.panes[i], this.share, palette);
    });
    if (this.shown !== frame) this.describe(frame, recording);
    this.shown = frame;
  }

  describe(frame, { pool, unit, colors }) {
    const time = frame.time.toLocaleString("en");
    const clock = unit === "step" ? `step ${time}` : `${time} seen`;
    say(this.clock, clock);
    showOn(this.scrubber, this.place, clock);
    const entry = (name, i) => element("span", {}, element("b", { style: `color:var(--${colors[i]})` }, name), ` loss ${frame.losses[i]} `);
    this.readout.replaceChildren(...pool[frame.names].map(entry));
    if (frame.verdict !== this.shown?.verdict) {
      const [tone, headline, text] = pool[frame.verdict];
      this.verdict.replaceChildren(...(tone ? [element("b", {}, headline), ` ${text}`] : []));
      this.verdict.style.background = tone ? `var(--${tone})` : "";
    }
    // It holds its place before the end, so that the controls under it do not jump.
    this.verdict.style.visibility = frame === this.frames.at(-1) ? "" : "hidden";
    const [standing, met] = pool[frame.goal];
    say(this.goal, standing);
    this.goal.classList.toggle("met", met);
    say(this.reveal, frame.hidden ? "Reveal" : "Hide");
    for (const name of ["aria-label", "title"]) this.reveal.setAttribute(name, `${this.reveal.textContent} the outcome`);
  }
}

async function load(figure) {
  if (!window.DecompressionStream) return say(figure, "This browser is too old to show the figure.");
  const bytes = Uint8Array.from(atob(figure.firstElementChild.textContent), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const player = new Player(figure, await new Response(stream).json());
  players.push(player);
  figure.classList.add("ready");
}

function useTheme(dark) {
  root.classList.toggle("dark", dark);
  document.getElementById("theme").setAttribute("aria-pressed", dark);
  palette = new Palette();
  for (const player of players) player.show();
}

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
useTheme(prefersDark.matches);
prefersDark.addEventListener("change", () => useTheme(prefersDark.matches));
document.getElementById("theme").addEventListener("click", () => useTheme(!root.classList.contains("dark")));

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const focused = players.find((player) => player.figure.contains(event.target) && player.inView);
  const active = focused ?? (step && players.filter((player) => player.inView).sort((a, b) => b.inView - a.inView)[0]);
  if (!active) return;
  if (event.key === " " && !event.target.matches("button, select")) active.play(!active.playing);
  else if (step && !(focused && event.target.matches("input, select"))) active.goTo(active.place + step);
  else return;
  event.preventDefault();
});

// In a notebook, the frame that holds the page is made as tall as it.
if (root.classList.contains("embedded") && window.frameElement) {
  const fit = () => (window.frameElement.style.height = `${Math.ceil(root.getBoundingClientRect().height)}px`);
  new ResizeObserver(() => requestAnimationFrame(fit)).observe(root);
}

// One at a time, so that the first figure is ready at once.
(async () => {
  for (const figure of document.querySelectorAll("figure")) await load(figure);
  root.classList.add("loaded");
})();
