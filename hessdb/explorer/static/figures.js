// Draws the figures of hessdb/explorer/charts with plotly.js, which is loaded only by pages that have one.
import { placeLabels } from "./labels.js";

const FONT = { family: '"Segoe UI", Roboto, "Helvetica Neue", Arial, sans-serif', size: 13, color: "#334155" };
const AXIS = { automargin: true, gridcolor: "#e9edf4", zerolinecolor: "#94a3b8", title: { standoff: 10 } };
const STYLE = {
  font: FONT,
  margin: { l: 8, r: 8, t: 8, b: 8, pad: 4 },
  xaxis: AXIS,
  yaxis: AXIS,
  hovermode: "closest",
  hoverlabel: { bgcolor: "white", bordercolor: "#94a3b8", font: FONT, align: "left" },
  legend: { orientation: "h", x: 0, y: 1.01, yanchor: "bottom", traceorder: "normal" },
};
const CONFIG = { displayModeBar: false, responsive: true, showTips: false, doubleClick: false };
const STEPS = { ArrowLeft: [-0.2, 0], ArrowRight: [0.2, 0], ArrowUp: [0, 0.2], ArrowDown: [0, -0.2] };
const SAVED_WIDTH = 900;
const isTouched = matchMedia("(pointer: coarse)").matches; // then a finger scrolls the page, until the figure is zoomed

let loading;
function loadPlotly(src) {
  loading ??= new Promise((onload) => document.head.append(Object.assign(document.createElement("script"), { src, onload })));
  return loading;
}

export async function drawFigure(figure) {
  const plot = figure.querySelector(".plot");
  const read = () => JSON.parse(figure.querySelector("script").textContent);
  await loadPlotly(figure.dataset.plotly);

  function draw() {
    const { data, layout } = read();
    if (layout.yaxis.scaleanchor) layout.height = Math.min(layout.height, plot.clientWidth + 60);
    plot.style.minHeight = `${layout.height}px`;
    const style = { template: { layout: STYLE }, dragmode: isTouched ? false : "zoom" };
    return Plotly.react(plot, data, { ...layout, ...style }, CONFIG);
  }
  const label = () => placeLabels(plot, read().labels, FONT);
  const reset = () => draw().then(label);

  await reset();
  plot.on("plotly_relayout", (change) => "annotations" in change || label());
  plot.on("plotly_doubleclick", reset);
  plot.on("plotly_click", ({ points: [point] }) => {
    const link = point.data.meta?.links[point.pointIndex];
    if (link && !isTouched) location.assign(link);
  });
  plot.onkeydown = (event) => {
    if (!(event.key in STEPS)) return;
    event.preventDefault();
    moveView(plot, 1, STEPS[event.key]);
  };
  figure.querySelector("[data-reset]").onclick = reset;
  for (const button of figure.querySelectorAll("[data-zoom]")) button.onclick = () => moveView(plot, +button.dataset.zoom, [0, 0]);
  for (const button of figure.querySelectorAll("[data-save]")) button.onclick = () => save(figure, plot, read().title, button.dataset.save);
  figure.dataset.drawn = "";
}

// `shifts` are shares of the view's width and height.
function moveView(plot, scale, shifts) {
  const change = isTouched ? { dragmode: "pan" } : {};
  ["xaxis", "yaxis"].forEach((name, place) => {
    const { range: [low, high], fixedrange } = plot.layout[name];
    const middle = (low + high) / 2 + shifts[place] * (high - low);
    if (!fixedrange) change[`${name}.range`] = [-0.5, 0.5].map((side) => middle + side * scale * (high - low));
  });
  return Plotly.relayout(plot, change);
}

// The view as it stands, with its title and its snapshot.
function save(figure, plot, text, format) {
  const subtitle = { text: figure.dataset.credit, font: { size: 11 } };
  const title = { text, subtitle, x: 0.01, y: 1, yanchor: "top", pad: { t: 18 } };
  const layout = { ...plot.layout, title, margin: { l: 16, r: 16, t: 100, b: 16 } };
  const filename = figure.querySelector("h3").textContent.match(/[A-Za-z0-9.]+/g).join("-");
  const size = { width: Math.max(SAVED_WIDTH, plot.clientWidth), height: plot.layout.height + 100, scale: format === "png" ? 3 : 1 };
  return Plotly.downloadImage({ data: plot.data, layout }, { format, filename, ...size });
}
