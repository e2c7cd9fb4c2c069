// Choosing a variable swaps in its own picture, and hides the rows that do not name it.
const [picture, search, matches, chosen, showAll] =
  ["graph-picture", "search", "matches", "chosen", "show-all"].map((id) => document.getElementById(id));
const whole = { nodes: names.map((_, node) => node), ends, svg: picture.innerHTML };
let shown = null;

// Its variables become buttons, and each edge gets a wide, invisible twin to click on.
function show(next) {
  picture.innerHTML = (shown = next).svg;
  picture.firstElementChild.role = "group";
  picture.querySelectorAll(".boxes rect").forEach((box, index) => {
    const name = names[shown.nodes[index]];
    if (name !== undefined) Object.assign(box, { role: "button", tabIndex: 0, ariaLabel: name });
  });
  const hits = shape("g", { class: "hits" });
  picture.querySelectorAll(".edges path").forEach((path, index) => {
    const pair = shown.ends[index];
    if (!hasEvidence(...pair)) return;
    const hit = hits.appendChild(shape("path", { d: path.getAttribute("d") }));
    hit.addEventListener("click", () => showEvidence(...pair));
  });
  picture.querySelector(".boxes").before(hits);
}

function focusOn(node) {
  const all = node === null;
  const next = all ? whole : closeUps[node] ?? whole;
  if (next !== shown) show(next);
  picture.querySelector(".chosen")?.classList.remove("chosen");
  // A very large graph has no room for every variable's own picture.
  picture.querySelectorAll(".edges path").forEach((path, index) => {
    path.style.opacity = all || shown.ends[index].includes(node) ? "" : 0.08;
  });
  picture.querySelectorAll(".boxes rect")[shown.nodes.indexOf(node)]?.classList.add("chosen");
  document.body.classList.toggle("focused", shown !== whole);
  chosen.hidden = showAll.hidden = all;
  chosen.textContent = all ? "" : `The picture and the tables show only the causes and effects of ${names[node]}.`;
  for (const [key, counts] of Object.entries(rows)) {
    const body = document.getElementById(`${key}-table`)?.tBodies[0];
    if (!body) continue;
    let count = 0;
    for (const row of body.rows) {
      row.hidden = !all && !row.querySelector(`[data-node="${node}"]`);
      count += !row.hidden;
    }
    const total = all ? counts.all : counts.each[node];
    const note = document.getElementById(`${key}-count`);
    const about = all ? "" : ` for ${names[node]}`;
    note.textContent = count < total
      ? `These are the first ${count} of ${total} rows${about}. All are in ${note.dataset.file}.`
      : `${count} ${count === 1 ? "row" : "rows"}${about}.`;
  }
}

function choose(node) {
  search.value = node === null ? "" : names[node];
  matches.replaceChildren();
  focusOn(node);
}

search.addEventListener("input", () => {
  const fold = (text) => text.normalize("NFKC").trim().toLowerCase();
  const wanted = fold(search.value);
  const hits = whole.nodes.filter((node) => fold(names[node]).includes(wanted));
  const exact = hits.find((node) => names[node] === search.value) ?? hits.find((node) => fold(names[node]) === wanted);
  focusOn(wanted ? (hits.length === 1 ? hits[0] : exact ?? null) : null);
  matches.replaceChildren();
  if (!wanted || hits.length === 1) return;
  matches.append(hits.length ? `${hits.length} variables match:` : "No variable matches.");
  for (const node of hits) {
    const button = Object.assign(document.createElement("button"), { textContent: names[node] });
    button.addEventListener("click", () => choose(node));
    matches.append(button);
  }
});
function chooseInPicture({ target }) {
  const part = target.closest(".boxes rect, .labels text");
  const node = part && shown.nodes[[...part.parentNode.children].indexOf(part)];
  if (names[node] === undefined) return;
  choose(node);
  chosen.parentNode.scrollIntoView({ block: "nearest" });
  picture.querySelector(".chosen").focus({ preventScroll: true });
}
picture.addEventListener("click", chooseInPicture);
picture.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" && event.key !== " ") return;
  event.preventDefault();
  chooseInPicture(event);
});
document.addEventListener("click", ({ target }) => {
  if (!target.dataset.node) return;
  choose(Number(target.dataset.node));
  target.scrollIntoView({ block: "center" });
});
showAll.addEventListener("click", () => choose(null));
document.getElementById("full-size").addEventListener("change", ({ target }) => {
  document.body.classList.toggle("full-size", target.checked);
});
focusOn(null);
