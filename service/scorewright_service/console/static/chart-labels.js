// A Chart.js plugin that draws cut-offs and the centroid, and names terms above their peaks.

import { INK, QUIET } from "./chart-looks.js";

function write(context, text, x, y, align) {
  context.textAlign = align;
  context.setLineDash([]);
  Object.assign(context, { strokeStyle: "#fff", lineWidth: 3, lineJoin: "round" });
  context.strokeText(text, x, y);
  context.fillText(text, x, y);
}

function drawMark({ ctx, scales, chartArea: area }, { axis, at, label, before, strong }) {
  const place = scales[axis].getPixelForValue(at);
  const colour = strong ? INK : QUIET;
  Object.assign(ctx, { strokeStyle: colour, fillStyle: colour, lineWidth: strong ? 2 : 1 });
  ctx.setLineDash(strong ? [] : [4, 3]);
  ctx.beginPath();
  if (axis === "y") {
    ctx.moveTo(area.left, place);
    ctx.lineTo(area.right, place);
    ctx.stroke();
    write(ctx, label, area.right - 4, place + (before ? 13 : -5), "right");
    return;
  }
  const top = strong ? scales.y.getPixelForValue(1) : area.top;
  ctx.moveTo(place, top);
  ctx.lineTo(place, area.bottom);
  ctx.stroke();
  const width = ctx.measureText(label).width;
  const toLeft = before || place + width + 8 > area.right;
  if (toLeft && place - width - 5 < area.left) write(ctx, label, area.left + 2, top + 27, "left"); // no room beside it
  else write(ctx, label, place + (toLeft ? -5 : 5), top + 13, toLeft ? "right" : "left");
}

function nameTerms({ ctx, scales, data, chartArea: area }) {
  const taken = [];
  ctx.fillStyle = QUIET;
  for (const { label, data: points } of data.datasets.filter((each) => each.named)) {
    const height = Math.max(...points.map(({ y }) => y));
    const peak = points.filter(({ y }) => y === height);
    const half = ctx.measureText(label).width / 2 + 2;
    const middle = scales.x.getPixelForValue((peak[0].x + peak.at(-1).x) / 2);
    const x = Math.min(Math.max(middle, area.left + half), area.right - half);
    if (taken.some(([left, right]) => x - half < right && x + half > left)) continue;
    taken.push([x - half, x + half]);
    write(ctx, label, x, scales.y.getPixelForValue(height) - 5, "center");
  }
}

export const labels = (marks) => ({
  id: "labels",
  afterDatasetsDraw(chart) {
    chart.ctx.save();
    chart.ctx.font = `500 11px ${Chart.defaults.font.family}`;
    chart.ctx.textBaseline = "alphabetic";
    nameTerms(chart);
    for (const mark of marks) drawMark(chart, mark);
    chart.ctx.restore();
  },
});
