// Marks each method's estimate on a copy of the true graph's drawing.
const { pictures, settings, strokes } = JSON.parse(document.getElementById("gallery-data").textContent);
const gallery = document.getElementById("gallery");
const KINDS = { ".": "right", u: "undirected", r: "reversed", m: "missing" };

function figure(caption, picture) {
  const element = document.createElement("figure");
  element.innerHTML = `<figcaption></figcaption><div>${picture}</div>`;
  element.firstChild.textContent = caption;
  return element;
}

function paint(path, kind, arrowAt) {
  path.setAttribute("class", kind);
  path.setAttribute("stroke", strokes[kind].colour);
  path.setAttribute("stroke-width", strokes[kind].width);
  path.setAttribute("stroke-dasharray", strokes[kind].dashes.join(" ") || "none");
  path.removeAttribute("marker-end");
  if (arrowAt) path.setAttribute(`marker-${arrowAt}`, `url(#arrow-${kind})`);
}

// From the side of one box to the facing side of another, or in a bow if they share a column.
function curve(source, target) {
  const [a, b] = [source, target].map(({ x, y, width, height }) => ({
    x: x.baseVal.value + width.baseVal.value / 2,
    y: y.baseVal.value + height.baseVal.value / 2,
    half: width.baseVal.value / 2,
  }));
  const way = Math.abs(b.x - a.x) < 5 ? 0 : Math.sign(b.x - a.x);
  const [out, back] = way ? [way, -way] : [1, 1];
  const [x0, x1] = [a.x + out * a.half, b.x + back * b.half];
  return `M${x0} ${a.y}C${x0 + 30 * out} ${a.y - 14} ${x1 + 30 * back} ${b.y - 14} ${x1} ${b.y}`;
}

function estimate(label, { failure, marks, extra, counts }, picture) {
  if (failure) return figure(`${label} failed. ${failure}`, "");
  const tally = Object.entries(counts).filter(([kind, count]) => count || kind !== "undirected");
  const cut = counts.extra > extra.length / 3 ? ` (${extra.length / 3} drawn)` : "";
  const element = figure(`${label}: ${tally.map(([k, n]) => `${n} ${k}`).join(", ")}${cut}`, picture);
  const edges = element.querySelector(".edges");
  [...edges.children].forEach((path, index) => {
    const kind = KINDS[marks[index]];
    paint(path, kind, { reversed: "start", undirected: "" }[kind] ?? "end");
  });
  const boxes = element.querySelectorAll(".boxes rect");
  for (let i = 0; i < extra.length; i += 3) {
    const path = document.createElementNS(edges.namespaceURI, "path");
    path.setAttribute("d", curve(boxes[extra[i]], boxes[extra[i + 1]]));
    paint(path, "extra", extra[i + 2] ? "end" : "");
    edges.append(path);
  }
  return element;
}

function show() {
  let left = settings;
  for (const key of ["network", "data", "n"]) { // each menu offers what those before it leave
    const menu = document.getElementById(`choose-${key}`);
    const options = [...new Set(left.map((setting) => setting[key]))];
    const chosen = options.includes(menu.value) ? menu.value : options[0];
    menu.replaceChildren(...options.map((text) => new Option(text, text, false, text === chosen)));
    left = left.filter((setting) => setting[key] === chosen);
  }
  const { picture, estimates, repetition } = left[0];
  gallery.replaceChildren(...estimates.flatMap(([label, marks]) => [
    figure(`True graph (repetition ${repetition})`, pictures[picture]),
    estimate(label, marks, pictures[picture]),
  ]));
}

for (const menu of document.querySelectorAll("#graphs select")) menu.addEventListener("change", show);
document.getElementById("full-size").addEventListener("change", ({ target }) => {
  gallery.classList.toggle("full-size", target.checked);
});
show();
