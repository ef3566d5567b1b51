// Draws each canvas that has a `data-chart`, as `charts.py` describes it.

import { handles } from "./chart-handles.js";
import { labels } from "./chart-labels.js";
import { LOOKS, QUIET } from "./chart-looks.js";

Object.assign(Chart.defaults, { animation: false, maintainAspectRatio: false, color: QUIET, locale: "en" });
Object.assign(Chart.defaults.font, { family: "Inter, system-ui, sans-serif", size: 11 });

const DEGREE_TICKS = { stepSize: 0.25, includeBounds: false, callback: (degree) => (degree > 1 ? null : degree) };

function scale(spec, axis) {
  const marks = (spec.marks ?? []).filter((mark) => mark.axis === axis).map((mark) => mark.at);
  const room = spec[axis] === "Score" ? 8 : 0; // points, for a cut-off's label
  return {
    type: "linear",
    title: { display: Boolean(spec[axis]), text: spec[axis] },
    grid: { color: "#edf0f3", display: axis === "y" },
    ticks: { maxTicksLimit: axis === "y" ? 7 : 9, includeBounds: false },
    ...(marks.length && { suggestedMin: Math.min(...marks) - room, suggestedMax: Math.max(...marks) + room }),
  };
}

function scales(spec) {
  const [x, y] = [scale(spec, "x"), scale(spec, "y")];
  if (spec.categories) Object.assign(x, { type: "category", labels: spec.categories, offset: true, ticks: {} });
  if (spec.range) Object.assign(x, { min: spec.range[0], max: spec.range[1], offset: false });
  if (spec.degrees) Object.assign(y, { min: 0, max: 1.14, ticks: DEGREE_TICKS });
  if (spec.percent) y.ticks.format = { style: "percent", minimumFractionDigits: 0, maximumFractionDigits: 1 };
  if (spec.y === "Decisions") Object.assign(y, { beginAtZero: true, grace: "15%", ticks: { precision: 0, maxTicksLimit: 7 } });
  if (spec.yRange) Object.assign(y, { min: spec.yRange[0], max: spec.yRange[1] });
  // A series names its `axis` if it is a histogram behind the others, or a rate of another size.
  const ground = { axis: "y", display: false, min: 0, max: 1.5 };
  if (!spec.second) return { x, y, ground };
  const second = { ...y, axis: "y", position: "right", min: 0, max: undefined, grid: { display: false } };
  const rates = spec.series.filter(({ axis }) => axis === "second").flatMap(({ points }) => points.map(([, rate]) => rate));
  return { x, y, second: { ...second, suggestedMax: Math.max(...rates), title: { display: true, text: spec.second } } };
}

function draw(canvas) {
  const spec = JSON.parse(canvas.dataset.chart);
  const datasets = spec.series.map(({ label, look, points, axis = "y" }, index) => ({
    label,
    yAxisID: axis,
    data: points.map(([x, y]) => ({ x, y })),
    ...LOOKS[look](index),
  }));
  const isListed = ({ named, unlisted }) => !named && !unlisted;
  const legend = {
    display: datasets.filter(isListed).length > 1 || spec.series[0]?.look === "term",
    align: "end",
    labels: { usePointStyle: true, pointStyleWidth: spec.categories ? undefined : 22, boxHeight: 8 },
  };
  const interaction = { mode: "nearest", axis: spec.categories ? "x" : "xy", intersect: false };
  const options = { scales: scales(spec), interaction, plugins: { legend } };
  new Chart(canvas, { type: "line", data: { datasets }, options, plugins: [labels(spec.marks ?? []), handles(spec)] });
}

// A chart in a closed section waits until that is opened.
function refresh() {
  for (const chart of Object.values(Chart.instances)) if (!chart.canvas.isConnected) chart.destroy();
  for (const canvas of document.querySelectorAll("[data-chart]")) {
    if (!Chart.getChart(canvas) && !canvas.closest("details:not([open])")) draw(canvas);
  }
}

await document.fonts.load("11px Inter");
document.addEventListener("htmx:afterSwap", refresh);
document.addEventListener("toggle", refresh, true);
refresh();
