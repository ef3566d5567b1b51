// How each kind of series is drawn. Series differ by dash or by shape, and not by colour alone.

export const INK = "#1b2733";
export const QUIET = "#5a6877";
const ACCENT = "#1f5a85";
const DATA = "#dfe5eb";
const COLOURS = [ACCENT, "#c26a12", "#2a8562", "#8a4a9c", "#b23f4f", "#4a5867"];
const DASHES = [[], [9, 4], [2, 3], [12, 3, 2, 3], [5, 5], [16, 6]];
const SHAPES = ["circle", "rect", "triangle", "rectRot", "star", "crossRot"];

const nth = (list, index) => list[index % list.length];
const line = (borderColor, borderWidth, more) => ({
  type: "line", borderColor, borderWidth, backgroundColor: "transparent", pointRadius: 0, pointStyle: "line", ...more,
});
const dots = (colour, pointStyle, more) =>
  line(colour, 2, { showLine: false, pointRadius: 6, pointHoverRadius: 7, pointStyle, backgroundColor: colour, ...more });
const bar = (backgroundColor, more) => ({ type: "bar", backgroundColor, pointStyle: "rect", maxBarThickness: 56, ...more });

export const LOOKS = {
  term: (index) => line(nth(COLOURS, index), 2.25, { borderDash: nth(DASHES, index) }),
  outline: () => line("#9aa7b4", 1, { borderDash: [3, 3], named: true }),
  area: () => line(ACCENT, 1.5, { fill: "origin", backgroundColor: `${ACCENT}40`, unlisted: true }),
  stems: () => ({ ...bar(ACCENT), barThickness: 5, unlisted: true }),
  data: () => line(DATA, 1, { fill: "origin", backgroundColor: DATA, pointStyle: "rect", order: 1 }),
  data_bar: () => bar(DATA, { order: 1 }),
  line: () => line(ACCENT, 2.25),
  other_line: () => line(COLOURS[1], 1.75, { borderDash: [5, 4] }),
  dots: (index) => dots(nth(COLOURS, index), nth(SHAPES, index)),
  other_dots: () => dots(COLOURS[1], "rectRot", { backgroundColor: "transparent", pointRadius: 10 }),
  bar: () => bar(ACCENT),
  other_bar: () => bar("#fff", { borderColor: QUIET, borderWidth: 1.25 }),
};
