// Marks each method's estimate on a copy of the true graph's drawing.
const { pictures, settings, strokes } = JSON.parse(document.getElementById("gallery-data").textContent);
const gallery = document.getElementById("gallery");
const KINDS = { ".": "right", u: "undirected", r: "reversed", m: "missing" };

function figure(caption, picture) {
  const element = document.createElement("figure");
  element.innerHTML = `<figcaption></figcaption>${picture && `<div class="picture">${picture}</div>`}`;
  element.firstChild.textContent = caption;
  const svg = element.querySelector("svg"); // it shrinks to fit only while its labels stay legible
  svg?.style.setProperty("--least", `${0.87 * svg.getAttribute("width")}px`);
  return element;
}

function paint(path, kind, arrowAt) {
  path.setAttribute("class", kind);
  path.setAttribute("stroke", strokes[kind].colour);
  path.setAttribute("stroke-width", strokes[kind].width);
  path.setAttribute("stroke-dasharray", strokes[kind].dashes.join(" ") || "none");
  path.removeAttribute("marker-end");
  if (arrowAt) path.setAttribute(`marker-${arrowAt}`, `url(#arrow-${kind.replace(" ", "-")})`);
}

// The boxes in their order, and by column from left to right. Each box fills its column's width.
function measure(svg) {
  const boxes = [...svg.querySelectorAll(".boxes rect")].map((rect) => {
    const [left, top, width, height] = ["x", "y", "width", "height"].map((key) => rect[key].baseVal.value);
    return { left, right: left + width, top, bottom: top + height, y: top + height / 2 };
  });
  const lefts = [...new Set(boxes.map((box) => box.left))].sort((a, b) => a - b);
  return { boxes, columns: lefts.map((left) => boxes.filter((box) => box.left === left)) };
}

// An extra edge crosses each column level, between two boxes, and bends only between columns.
function curve(source, target, columns) {
  const [first, last] = [source, target].map((box) => columns.findIndex((column) => column.includes(box)));
  if (first === last) { // a bow, on a side that has room for it
    const [x, out] = first ? [source.left, -30] : [source.right, columns.length > 1 ? 30 : 10];
    return `M${x} ${source.y}C${x + out} ${source.y} ${x + out} ${target.y} ${x} ${target.y}`;
  }
  const way = Math.sign(last - first);
  const [entry, exit] = way > 0 ? ["left", "right"] : ["right", "left"];
  let [x, y] = [source[exit], source.y];
  let path = `M${x} ${y}`;
  const bendTo = (x1, y1) => `C${(x + x1) / 2} ${y} ${(x + x1) / 2} ${y1} ${x1} ${y1}`;
  for (let k = first + way; k !== last; k += way) {
    const wish = y + (target.y - y) / (Math.abs(last - k) + 1);
    const blocking = columns[k].find((box) => wish > box.top - 4 && wish < box.bottom + 4);
    const level = !blocking ? wish : wish < blocking.y ? blocking.top - 4 : blocking.bottom + 4;
    path += `${bendTo(columns[k][0][entry], level)}H${columns[k][0][exit]}`;
    [x, y] = [columns[k][0][exit], level];
  }
  return path + bendTo(target[entry], target.y);
}

function wrongEdges(wrong) {
  const details = document.createElement("details");
  details.classList.toggle("long", Object.values(wrong).flat().length > 30);
  details.innerHTML = "<summary>The wrong edges, as text</summary>";
  for (const [kind, edges] of Object.entries(wrong).filter(([, edges]) => edges.length)) {
    const line = details.appendChild(document.createElement("p"));
    line.className = `note ${kind}`;
    line.textContent = `${kind[0].toUpperCase()}${kind.slice(1)}: ${edges.join("; ")}`;
  }
  return details;
}

// Returns a function that draws a further edge between two boxes of a picture.
function overlay(element) {
  const { boxes, columns } = measure(element);
  const paths = element.querySelector(".edges");
  return (a, b, kind, arrows, lag = 0) => {
    const path = paths.appendChild(document.createElementNS(paths.namespaceURI, "path"));
    path.setAttribute("d", curve(boxes[a], boxes[b], columns));
    paint(path, kind, arrows ? "end" : "");
    if (arrows > 1) path.setAttribute("marker-start", path.getAttribute("marker-end"));
    if (!lag) return;
    const { x, y } = path.getPointAtLength(path.getTotalLength() / 2);
    element.querySelector(".tags").insertAdjacentHTML("beforeend",
      `<text x="${x}" y="${y + 3}" stroke="#fff" stroke-width="3" paint-order="stroke">lag ${lag}</text>`);
  };
}

function truth(where, { svg }, { drawn, right }) {
  const cut = right > drawn.length ? ` (${drawn.length} shown)` : "";
  const element = figure(`The true graph of ${where}${right ? `. Confounded pairs: ${right}${cut}` : ""}`, svg);
  const add = overlay(element);
  for (const [a, b] of drawn) add(a, b, "hidden cause", 0);
  return element;
}

function estimate(label, where, { failure, marks, extra, counts, pairs }, { svg, names, edges }) {
  if (failure) return figure(`${label} on ${where}: ${failure}`, "");
  const tally = Object.entries(counts).filter(([kind, count]) => count || kind !== "undirected");
  const cut = counts.extra > extra.length / 3 ? ` (${extra.length / 3} shown)` : "";
  const hidden = pairs ? `. Confounded pairs: ${pairs.right} right, ${pairs.missing} missing, ${pairs.extra} extra` : "";
  const element = figure(`${label} on ${where}: ${tally.map(([k, n]) => `${n} ${k}`).join(", ")}${cut}${hidden}`, svg);
  const wrong = { reversed: [], undirected: [], missing: [], extra: [] };
  const list = (kind, a, b, arrows, lag) =>
    wrong[kind]?.push(`${names[a]} ${"—→↔"[arrows]} ${names[b]}${lag ? ` at lag ${lag}` : ""}`);
  [...element.querySelector(".edges").children].forEach((path, index) => {
    const kind = KINDS[marks[index]];
    const backwards = kind === "reversed";
    paint(path, kind, kind === "undirected" ? "" : backwards ? "start" : "end");
    const [source, target, lag] = edges[index];
    list(kind, backwards ? target : source, backwards ? source : target, kind === "undirected" ? 0 : 1, lag);
  });
  const add = overlay(element);
  const mark = (a, b, kind, arrows, lag) => {
    add(a, b, kind, arrows, lag);
    list(kind, a, b, arrows, lag);
  };
  for (let i = 0; i < extra.length; i += 3) {
    const [a, b, code] = extra.slice(i, i + 3);
    mark(a, b, "extra", Math.min(code, 1), Math.max(code - 1, 0));
  }
  for (const [a, b, isTrue] of pairs?.drawn ?? []) mark(a, b, isTrue ? "hidden cause" : "extra", isTrue ? 0 : 2);
  if (Object.values(wrong).flat().length) element.append(wrongEdges(wrong));
  return element;
}

// The menus are filled from the choice that is drawn, and the history keeps it for Back.
const menus = ["network", "data", "n"].map((key) => [key, document.getElementById(`choose-${key}`)]);
function show(choice) {
  let left = settings;
  for (const [key, menu] of menus) { // each menu offers what those before it leave
    const options = [...new Set(left.map((setting) => setting[key]))];
    const chosen = options.includes(choice?.[key]) ? choice[key] : options[0];
    menu.replaceChildren(...options.map((text) => new Option(text, text, false, text === chosen)));
    left = left.filter((setting) => setting[key] === chosen);
  }
  const { network, data, n, repetition, picture, pairs, estimates } = left[0];
  const where = `${network} (data: ${data}, n = ${n}, repetition ${repetition})`;
  gallery.replaceChildren(
    truth(where, pictures[picture], pairs),
    ...estimates.map(([label, marks]) => estimate(label, where, marks, pictures[picture])),
  );
}

const remember = () => history.replaceState(Object.fromEntries(menus.map(([key, { value }]) => [key, value])), "");
for (const [, menu] of menus) {
  menu.addEventListener("change", () => {
    remember();
    show(history.state);
  });
}
addEventListener("hashchange", remember); // a link within the page starts an entry without it
show(history.state);
