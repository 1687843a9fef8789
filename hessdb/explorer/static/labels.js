// Names a figure's points, each in the first free spot around it. A name with no room waits for a closer view.
const HEIGHT = 17;
const DOT = 8; // the room that a point takes, around its centre
const SIDES = [[0, 1], [0, -1], [1, 0], [-1, 0], [1, 1], [-1, 1], [1, -1], [-1, -1]];
const MOST_MINOR = 25; // with more unstable phases than this in view, none is named
const pen = document.createElement("canvas").getContext("2d");

const overlap = (a, b) => Math.abs(a.x - b.x) < a.reachX + b.reachX && Math.abs(a.y - b.y) < a.reachY + b.reachY;

export function placeLabels(plot, labels, font) {
  if (!labels.length) return;
  const { width, height } = plot.querySelector(".nsewdrag").getBoundingClientRect();
  const share = (value, [low, high]) => (value - low) / (high - low);
  const fits = ({ x, y, reachX, reachY }) => x >= reachX && x <= width - reachX && y >= reachY && y <= height - reachY;
  const dots = labels
    .map((label) => {
      const [x, y] = [width * share(label.x, plot.layout.xaxis.range), height * (1 - share(label.y, plot.layout.yaxis.range))];
      return { label, x, y, reachX: DOT - 2, reachY: DOT - 2 };
    })
    .filter(fits);
  const major = dots.filter((dot) => !dot.label.isMinor);
  const named = dots.length - major.length > MOST_MINOR ? major : dots;

  pen.font = `${font.size}px ${font.family}`;
  const taken = [...major];
  const annotations = named.flatMap((dot) => {
    const { x, y, text, isMinor } = dot.label;
    const [reachX, reachY] = [pen.measureText(text.replace(/<.*?>/g, "")).width / 2, HEIGHT / 2];
    const spot = SIDES.map(([right, down]) => ({ x: dot.x + right * (reachX + DOT), y: dot.y + down * (reachY + DOT), reachX, reachY }))
      .find((spot) => fits(spot) && !(isMinor ? [...taken, ...dots] : taken).some((other) => overlap(spot, other)));
    if (!spot) return [];
    taken.push(spot);
    const style = { showarrow: false, borderpad: 0, bgcolor: "#ffffffb0", font: isMinor ? { size: 11, color: "#64748b" } : { color: "#0f172a" } };
    return [{ x, y, text, xshift: spot.x - dot.x, yshift: dot.y - spot.y, ...style }];
  });
  return Plotly.relayout(plot, { annotations });
}
