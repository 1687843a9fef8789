// Sorting and filtering, in the page. A download always holds every row.
const FIRST_ROWS = 15;
const collator = new Intl.Collator("en", { numeric: true });

const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

export function improveTable(box) {
  const body = box.querySelector("tbody");
  const filter = element("input", { type: "search", placeholder: "Filter", ariaLabel: "Filter the rows" });
  const count = element("span", { role: "status" });
  const more = element("button", { type: "button", className: "more" });
  let most = body.rows.length > FIRST_ROWS + 5 ? FIRST_ROWS : Infinity;

  function show() {
    const words = filter.value.split(/\s+/);
    const rows = [...body.rows];
    const found = rows.filter((row) => words.every((word) => holds(row.textContent, word)));
    const shown = new Set(found.slice(0, most));
    for (const row of rows) row.hidden = !shown.has(row);
    count.textContent = shown.size < rows.length ? `${shown.size} of ${rows.length} rows` : "";
    more.textContent = `Show all ${found.length}`;
    more.hidden = shown.size === found.length;
  }

  filter.oninput = show;
  more.onclick = () => {
    most = Infinity;
    show();
    box.querySelector(".scroll").focus({ preventScroll: true });
  };
  box.querySelector(".tools").prepend(...(body.rows.length > 5 ? [filter, count] : []));
  box.append(more);
  for (const heading of box.querySelectorAll("th")) {
    const button = element("button", { type: "button" });
    button.onclick = () => {
      sortBy(heading, body);
      show();
    };
    button.append(...heading.childNodes);
    heading.append(button);
  }
  show();
}

// A word with a capital is matched as typed, so that Co does not find CO.
function holds(text, word) {
  return (word === word.toLowerCase() ? text.toLowerCase() : text).replaceAll("−", "-").includes(word);
}

// Empty cells come last, either way.
function sortBy(heading, body) {
  const sign = heading.ariaSort === "ascending" ? -1 : 1;
  for (const other of heading.parentElement.cells) other.ariaSort = null;
  heading.ariaSort = sign > 0 ? "ascending" : "descending";
  const textOf = (row) => row.cells[heading.cellIndex].textContent.trim();
  const compare = heading.classList.contains("number") ? (a, b) => numberIn(a) - numberIn(b) || 0 : collator.compare;
  body.append(...[...body.rows].sort((a, b) => !textOf(a) - !textOf(b) || sign * compare(textOf(a), textOf(b))));
}

function numberIn(text) {
  const beyond = { "<": -0.5, ">": 0.5 }[text[0]] ?? 0;
  return parseFloat(text.replace("−", "-").replace("∞", "Infinity").replace(/[<>,]/g, "")) + beyond;
}
