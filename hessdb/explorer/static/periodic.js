// The periodic table is one stop for the Tab key. Arrows move within it, Space picks, and Enter opens.
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export function improvePeriodicTable(form) {
  const boxes = [...form.querySelectorAll("[type=checkbox]")];
  const stopAt = (stop) => boxes.forEach((box) => (box.tabIndex = box === stop ? 0 : -1));
  const name = () => (form.querySelector("output").textContent = new FormData(form).getAll("element").join("–"));

  stopAt(boxes[0]);
  form.onchange = window.onpageshow = name;
  form.onreset = () => setTimeout(name);
  for (const box of boxes) {
    box.onfocus = () => stopAt(box);
    box.onkeydown = (event) => {
      if (event.key === "Enter") box.checked ||= !boxes.some((other) => other.checked);
      if (!(event.key in STEPS)) return;
      event.preventDefault();
      neighbour(box, boxes, STEPS[event.key])?.focus();
    };
  }
}

// By where they lie on the screen, since a phone lays them out otherwise.
function neighbour(box, boxes, [right, down]) {
  const from = box.getBoundingClientRect();
  const inLine = boxes.flatMap((other) => {
    const { x, y } = other.getBoundingClientRect();
    const ahead = (x - from.x) * right + (y - from.y) * down;
    const aside = Math.abs((x - from.x) * down + (y - from.y) * right);
    return ahead > 1 && aside < from.width / 2 ? [{ other, ahead }] : [];
  });
  return inLine.sort((a, b) => a.ahead - b.ahead)[0]?.other;
}
