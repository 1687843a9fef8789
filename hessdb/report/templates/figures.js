// Tooltips by pointer, touch and keyboard, and saving a figure. gallery.py writes the data.
const { figures, columns } = JSON.parse(document.getElementById("figure-data").textContent);
const tip = document.getElementById("tip");
const ring = document.getElementById("ring");
const REACH = 30; // pixels from a finger or the pointer to the point that it picks

function pointsOf(svg, tips) {
  const points = [...svg.querySelectorAll(".series")].flatMap((path, series) => {
    let x = 0, y = 0;
    return [...path.getAttribute("d").matchAll(/m(-?\d+) ?(-?\d+)/g)].map(([, dx, dy], row) => (
      { x: (x += +dx), y: (y += +dy), path, row, ...tips[series] }));
  });
  return points.sort((a, b) => a.x - b.x || a.y - b.y);
}

function text(label, value) {
  if (typeof value !== "number") return value;
  return (label.endsWith("(eV/atom)") ? value.toFixed(3) : String(value)).replace("-", "−");
}

function show(point) {
  tip.hidden = ring.hidden = !point;
  if (!point) return;
  const line = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });
  const values = point.fields.map(([label, column]) => [label, columns[column][point.row]]);
  tip.replaceChildren(
    line("strong", columns[point.names][point.row]),
    ...values.filter(([, value]) => value !== null).map(([label, value]) => line("div", `${label}: ${text(label, value)}`)));
  const { x, y } = new DOMPoint(point.x, point.y).matrixTransform(point.path.getScreenCTM());
  const place = (element, left, top) => (element.style.translate = `${left + scrollX}px ${top + scrollY}px`);
  const room = document.documentElement.clientWidth - tip.offsetWidth - 4;
  const above = y - tip.offsetHeight - 16;
  place(ring, x, y);
  place(tip, Math.max(4, Math.min(x - tip.offsetWidth / 2, room)), above < 0 ? y + 16 : above);
}

function makePickable(svg, tips) {
  let points, picked = -1;
  const pick = (index) => show(points[(picked = index)]);
  const nearest = ({ clientX, clientY }) => {
    points ??= pointsOf(svg, tips);
    const { a: scale, e: left, f: top } = points[0].path.getScreenCTM();
    const distances = points.map(({ x, y }) => Math.hypot(left + x * scale - clientX, top + y * scale - clientY));
    const least = distances.reduce((a, b) => Math.min(a, b));
    pick(least > REACH ? -1 : distances.indexOf(least));
  };
  svg.tabIndex = 0;
  svg.setAttribute("aria-describedby", "how-to-pick");
  svg.addEventListener("pointermove", nearest);
  svg.addEventListener("click", nearest);
  svg.addEventListener("pointerleave", ({ pointerType }) => pointerType === "mouse" && show());
  svg.addEventListener("blur", () => show());
  svg.addEventListener("keydown", (event) => {
    points ??= pointsOf(svg, tips);
    const leap = Math.ceil(points.length / 20), all = points.length;
    const step = { ArrowRight: 1, ArrowLeft: -1, PageDown: leap, PageUp: -leap, End: all, Home: -all }[event.key];
    if (event.key === "Escape") show();
    if (!step || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    pick(Math.max(0, Math.min(picked + step, all - 1)));
  });
}

function offer(link, type, content) {
  link.href = "#"; // the file is made only when it is asked for
  link.addEventListener("click", () => (link.href = URL.createObjectURL(new Blob([content()], { type }))));
  link.hidden = false;
}

for (const figure of document.querySelectorAll("figure")) {
  const { sheet, tips } = figures[figure.id.replace("figure-", "")];
  const panels = [...figure.querySelectorAll("svg")];
  const drawn = panels.map((svg) => svg.cloneNode(true));
  const markup = (place) => (drawn[place] ? new XMLSerializer().serializeToString(drawn[place]) : "");
  offer(figure.querySelector("a[download]"), "image/svg+xml", () => sheet.map((part, i) => part + markup(i)).join(""));
  panels.forEach((svg, place) => tips[place].length && makePickable(svg, tips[place]));
}
offer(document.getElementById("save-bibtex"), "text/plain", () => document.getElementById("bibtex").textContent);
addEventListener("resize", () => show());
