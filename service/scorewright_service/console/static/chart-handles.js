// A Chart.js plugin for dots that can be dragged. Each only fills in fields of the form around the
// chart, so the fields stay the way in for a keyboard, and the server draws the result.

let isDragging = false;

const onStep = (value, step) => Number((Math.round(value / step) * step).toPrecision(12));

function position({ scales, canvas }, dot, { x, y }) {
  dot.style.left = `${canvas.offsetLeft + scales.x.getPixelForValue(x)}px`;
  dot.style.top = `${canvas.offsetTop + scales.y.getPixelForValue(y)}px`;
}

// A direction in which the pointer has hardly moved keeps its value to the last digit.
function moved(chart, spec, start, [right, down]) {
  const along = (axis, shift, step) => {
    const scale = chart.scales[axis];
    if (!start[`${axis}Field`] || Math.abs(shift) < 6) return start[axis];
    const value = scale.getValueForPixel(scale.getPixelForValue(start[axis]) + shift);
    return onStep(Math.min(Math.max(value, scale.min), scale.max), step);
  };
  const [step, rise] = spec.steps;
  const gap = spec.isJoined ? step : 0; // Corners stay apart, and cut-offs may meet.
  const least = Math.min(start.x, onStep((start.least ?? -Infinity) + gap, step / 1000));
  const most = Math.max(start.x, onStep((start.most ?? Infinity) - gap, step / 1000));
  return { x: Math.min(Math.max(along("x", right, step), least), most), y: along("y", down, rise) };
}

function drag(chart, spec, handle, dot, pressed) {
  const { elements } = chart.canvas.closest("form");
  const start = { ...handle };
  const fields = [handle.xField, handle.yField].map((name) => name && elements.namedItem(name));
  const typed = fields.map((field) => field?.value);
  isDragging = true;
  dot.setPointerCapture(pressed.pointerId);
  dot.onpointermove = ({ clientX, clientY }) => {
    const { x, y } = moved(chart, spec, start, [clientX - pressed.clientX, clientY - pressed.clientY]);
    handle.x = x;
    for (const other of spec.handles) if (other.yField && other.yField === handle.yField) other.y = y;
    if (fields[0]) fields[0].value = x === start.x ? typed[0] : x;
    if (fields[1]) fields[1].value = y === start.y ? typed[1] : y;
    chart.draw();
  };
  dot.onlostpointercapture = () => {
    isDragging = false;
    dot.onpointermove = null;
    fields.find(Boolean).dispatchEvent(new Event("input", { bubbles: true }));
  };
}

// Until the server has drawn the new curve, a dashed line joins the dots.
function sketch({ ctx, scales }, points) {
  ctx.save();
  Object.assign(ctx, { strokeStyle: "#c26a12", lineWidth: 1.5 });
  ctx.setLineDash([4, 3]);
  ctx.beginPath();
  for (const { x, y } of points) ctx.lineTo(scales.x.getPixelForValue(x), scales.y.getPixelForValue(y));
  ctx.stroke();
  ctx.restore();
}

export function handles(spec) {
  const dots = new Map();
  return {
    id: "handles",
    afterInit(chart) {
      for (const handle of spec.handles ?? []) {
        const dot = Object.assign(document.createElement("span"), { className: "handle" });
        Object.assign(dot.dataset, { x: handle.xField ?? "", y: handle.yField ?? "" });
        dot.onpointerdown = (pressed) => {
          pressed.preventDefault();
          drag(chart, spec, handle, dot, pressed);
        };
        chart.canvas.parentElement.append(dot);
        dots.set(handle, dot);
      }
    },
    afterDraw(chart) {
      for (const [handle, dot] of dots) position(chart, dot, handle);
      if (isDragging && dots.size && spec.isJoined && !spec.categories) sketch(chart, spec.handles);
    },
  };
}

// An answer to an earlier move must not take the dot from under the pointer.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (isDragging) detail.shouldSwap = false;
});
