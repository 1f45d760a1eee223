// A small plot of the values behind a piece of evidence, with the claimed value across it.
const PLOT = { width: 340, height: 124, left: 46, right: 250, top: 8, bottom: 104, line: 11, fewPoints: 30 };

const shape = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const short = (value, digits = 4) => String(Number(value.toPrecision(digits)));
const scale = (low, high, from, to) => (value) =>
  high > low ? from + ((value - low) / (high - low)) * (to - from) : (from + to) / 2;

/** `claimed` is in the claim's unit, or undefined. For a spread it is drawn on both sides of the mean. */
function plotOf(plot, factor, claimed) {
  const series = data.series[plot.series];
  const ys = series.ys.map((value) => value * factor);
  const found = (plot.point?.[1] ?? plot.level) * factor;
  const spread = plot.spread === undefined ? undefined : plot.spread * Math.abs(factor);
  const around = (size) => [found + size, found - size];
  const claims = claimed === undefined ? [] : spread === undefined ? [claimed] : around(claimed);
  const all = [...ys, ...claims, ...around(spread ?? 0)];
  if (!all.every(Number.isFinite)) return [];
  const [low, high] = [Math.min(...all), Math.max(...all)];
  const y = scale(low, high, PLOT.bottom - 4, PLOT.top);
  const inset = series.axis ? 4 : 40;
  const x = scale(series.xs[0], series.xs.at(-1), PLOT.left + inset, PLOT.right - inset);

  const words = (text, atX, atY, anchor, style = "") =>
    shape("text", { x: atX, y: atY + 3.5, "text-anchor": anchor, class: style }, text);
  const across = (value, style) =>
    shape("line", { x1: PLOT.left, x2: PLOT.right, y1: y(value), y2: y(value), class: style });
  const { left, right, top, bottom, line } = PLOT;
  const parts = [shape("polyline", { points: `${left},${top} ${left},${bottom} ${right},${bottom}`, class: "axis" })];
  parts.push([low, high].map((value) => words(short(value, short(low) === short(high) ? 6 : 4), left - 4, y(value), "end")));

  if (spread !== undefined) {
    const [upper, lower] = around(spread).map(y);
    parts.push(shape("rect", { x: left, y: upper, width: right - left, height: lower - upper, class: "found" }));
  }
  const points = series.xs.map((step, at) => [x(step), y(ys[at])]);
  if (series.axis) {
    parts.push(shape("polyline", { points: points.join(" ") }));
    parts.push(words(short(series.xs[0], 9), left, bottom + line, "start"));
    parts.push(words(short(series.xs.at(-1), 9), right, bottom + line, "end"));
    parts.push(words(series.axis.slice(0, 20), (left + right) / 2, bottom + line, "middle"));
  }
  if (!series.axis || points.length <= PLOT.fewPoints) {
    parts.push(points.map(([cx, cy]) => shape("circle", { cx, cy, r: series.axis ? 1.8 : 2.6 })));
  }
  if (plot.point) parts.push(shape("circle", { cx: x(plot.point[0]), cy: y(found), r: 3.5, class: "found" }));
  else parts.push(across(found, "found"));
  parts.push(claims.map((value) => across(value, "claimed")));

  const sign = spread === undefined ? "" : "±";
  let foundAt = y(found);
  if (claims.length) {
    const claimAt = y(claims[0]);
    parts.push(words(`claim ${sign}${short(claimed, 6)}`, right + 5, claimAt, "start", "claimed"));
    // Two labels at one height would hide each other.
    const side = claimAt < top + line || (foundAt >= claimAt && claimAt < bottom - line) ? 1 : -1;
    if (Math.abs(foundAt - claimAt) < line) foundAt = claimAt + side * line;
  }
  parts.push(words(`found ${sign}${short(spread ?? found, 5)}`, right + 5, foundAt, "start", "found"));

  const caption = `${series.length} values of ${series.key || "this series"}${factor === 1 ? "" : `, × ${short(factor)}`}`;
  const range = `from ${short(Math.min(...ys))} to ${short(Math.max(...ys))}`;
  const attributes = { class: "plot", viewBox: `0 0 ${PLOT.width} ${PLOT.height}`, role: "img" };
  return [
    shape("svg", { ...attributes, "aria-label": `${caption}, ${range}` }, ...parts),
    element("p", { class: "faint" }, caption),
  ];
}

