// Choosing an edge shows its data, and in a series its response. plots.py draws the same.
const [WIDTH, HEIGHT, LEFT, RIGHT, TOP] = [400, 290, 62, 388, 26];
const [POINTS, FIT, ASIDE] = ["#0072b2", "#000", "#d55e00"];

function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

function unpack({ least, step, codes }) {
  const bytes = Uint8Array.from(atob(codes), (letter) => letter.charCodeAt(0));
  return Array.from(new Uint16Array(bytes.buffer), (code) => (code === 65535 ? NaN : least + code * step));
}

function interpolate(knots, heights, x) {
  const k = Math.min(Math.max(knots.findLastIndex((knot) => knot <= x), 0), knots.length - 2);
  return heights[k] + ((heights[k + 1] - heights[k]) * (x - knots[k])) / (knots[k + 1] - knots[k]);
}

const cut = (text, most) => (text.length > most ? `${text.slice(0, most / 2 - 1)}…${text.slice(-most / 2)}` : text);

// Maps values to pixels. What lies beyond the values' range stays at the border.
function scale(values, from, to, leastStep = 0) {
  const known = values.filter(Number.isFinite);
  const [least, most] = [Math.min(...known), Math.max(...known)];
  const margin = (most - least || Math.abs(most) || 1) * 0.04;
  const [low, high] = [least - margin, most + margin];
  const power = 10 ** Math.floor(Math.log10((high - low) / 6));
  const step = Math.max(leastStep, [1, 2, 5, 10].map((k) => k * power).find((size) => (high - low) / size <= 6));
  const first = Math.ceil(low / step);
  const ticks = Array.from({ length: Math.floor(high / step) - first + 1 }, (_, k) => Number(((first + k) * step).toPrecision(12)));
  const place = (value) => from + (to - from) * Math.min(Math.max((value - low) / (high - low), 0), 1);
  return Object.assign(place, { ticks: ticks.map((tick) => [tick, String(tick).length > 8 ? tick.toExponential() : String(tick)]) });
}

function panel(xs, ys, xLabel, yLabel, caption, { levels = [], leastStep = 0 }, marks) {
  const upright = levels.length * Math.max(...levels.map((level) => level.length)) > 44;
  const bottom = HEIGHT - (upright ? 110 : 40);
  const [x, y] = [scale(xs, LEFT, RIGHT, leastStep), scale(ys, bottom, TOP)];
  const text = (words, attributes) => shape("text", { "text-anchor": "middle", ...attributes }, words);
  const xTicks = levels.length ? levels.map((level, k) => [k, cut(level, upright ? 14 : 22)]) : x.ticks;
  const svg = shape("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": `${yLabel}, against ${xLabel}`, "font-size": 12, fill: "#111" },
    ...y.ticks.flatMap(([value, words]) => [
      shape("path", { d: `M${LEFT} ${y(value)}H${RIGHT}`, stroke: value ? "#e4e4e4" : "#999" }),
      text(words, { x: LEFT - 5, y: y(value) + 4, "text-anchor": "end" }),
    ]),
    ...xTicks.flatMap(([value, words]) => [
      shape("path", { d: `M${x(value)} ${bottom}v4`, stroke: "#555" }),
      text(words, upright
        ? { transform: `translate(${x(value) + 3} ${bottom + 6}) rotate(-90)`, "text-anchor": "end", "font-size": Math.min(12, 330 / levels.length) }
        : { x: x(value), y: bottom + 16 }),
    ]),
    shape("path", { d: `M${LEFT} ${TOP}V${bottom}H${RIGHT}`, stroke: "#555", fill: "none" }),
    text(cut(xLabel, 50), { x: (LEFT + RIGHT) / 2, y: HEIGHT - 7 }),
    text(cut(yLabel, 60), { x: 6, y: 16, "text-anchor": "start" }),
    ...marks(x, y));
  const figure = document.createElement("figure");
  figure.append(svg, Object.assign(document.createElement("figcaption"), { textContent: caption }));
  return figure;
}

function dataPanel(source, target, [lag, knots, heights]) {
  const [cause, own, effect] = [evidence.columns[[source, lag]], evidence.columns[[target, 0]], evidence.residuals[target]];
  const [residuals, used, { levels }] = [unpack(effect), unpack(own), cause];
  const points = unpack(cause).map((value, row) => ({
    x: cause.aside[row] ?? value + (levels.length ? (((row * 0.618) % 1) - 0.5) / 2 : 0),
    y: residuals[row] + interpolate(knots, heights, value) + (row in own.aside ? own.aside[row] - used[row] : 0),
    aside: row in cause.aside || row in own.aside,
  })).filter(({ x, y }) => Number.isFinite(x + y));
  const kept = points.filter(({ aside }) => !aside);
  const caption = `Each dot is a row${residuals.length < evidence.rows ? `, from a sample of ${residuals.length} of the ${evidence.rows}` : ""}. `
    + (levels.length ? "The bars are the fitted levels." : `The ${knots.length > 2 ? "curve" : "line"} is the fit.`)
    + (Object.keys(evidence.responses).length ? " Any trend, waves or levels that the notes name were taken out." : "")
    + (kept.length < points.length ? " A cross has a cell that was set aside as an error, and stays at the border if it lies beyond." : "");
  const xs = levels.length ? [-0.45, levels.length - 0.55] : kept.map(({ x }) => x);
  // A sample may not reach as far as the fit does.
  const [least, most] = [Math.min(...xs), Math.max(...xs)];
  const line = levels.length ? knots : [least, ...knots.filter((knot) => least < knot && knot < most), most];
  const fitted = line.map((knot) => interpolate(knots, heights, knot));
  return panel(xs, [...kept.map(({ y }) => y), ...fitted], cause.label, effect.label, caption, { levels }, (x, y) => [
    shape("g", { class: "points", fill: POINTS, "fill-opacity": 0.4 }, ...kept.map((point) => shape("circle", { cx: x(point.x), cy: y(point.y), r: 2 }))),
    shape("path", { class: "fit", stroke: FIT, "stroke-width": 2, fill: "none",
      d: line.map((knot, k) => (levels.length ? `M${x(knot - 0.4)} ${y(fitted[k])}H${x(knot + 0.4)}` : `${k ? "L" : "M"}${x(knot)} ${y(fitted[k])}`)).join("") }),
    ...points.filter(({ aside }) => aside).map((point) =>
      shape("path", { class: "aside", stroke: ASIDE, "stroke-width": 2, d: `M${x(point.x) - 4} ${y(point.y) - 4}l8 8m0 -8l-8 8` })),
  ]);
}

function responsePanel(source, target, [level, baseline, entries]) {
  const [size, unit] = evidence.step;
  const push = level ? `${names[source]} is ${level} rather than ${baseline}` : `${names[source]} is raised by one unit`;
  const caption = `The change in ${names[target]} after ${push} for one row, along all paths, with its 95% interval.`;
  const [xs, ys] = [[0, size, ...entries.map(([lag]) => lag * size)], [0, ...entries.flatMap((entry) => entry.slice(1))]];
  return panel(xs, ys, `${unit}s later`, `Response of ${names[target]}`, caption, { leastStep: size }, (x, y) =>
    entries.flatMap(([lag, effect, low, high]) => [
      shape("path", { d: `M${x(lag * size)} ${y(low ?? effect)}V${y(high ?? effect)}`, stroke: POINTS, "stroke-width": 2 }),
      shape("circle", { class: "response", cx: x(lag * size), cy: y(effect), r: 2.5, fill: FIT }),
    ]));
}

const hasEvidence = (...pair) => pair in evidence.fits || pair in evidence.responses;

function showEvidence(...pair) {
  document.getElementById("evidence-title").textContent = pair.map((node) => names[node]).join(" → ");
  document.getElementById("panels").replaceChildren(
    ...(evidence.fits[pair] ?? []).map((fit) => dataPanel(...pair, fit)),
    ...(evidence.responses[pair] ?? []).map((response) => responsePanel(...pair, response)));
  document.getElementById("evidence").showModal();
}

for (const row of document.querySelectorAll(":is(#edge-table, #level-table, #effect-table) tbody tr")) {
  const pair = [0, 1].map((cell) => Number(row.cells[cell].dataset.node));
  const cell = row.insertCell();
  if (row.closest("#effect-table") ? !(pair in evidence.responses) : !hasEvidence(...pair)) continue;
  const button = cell.appendChild(Object.assign(document.createElement("button"), { textContent: "Plot" }));
  button.addEventListener("click", () => showEvidence(...pair));
}
