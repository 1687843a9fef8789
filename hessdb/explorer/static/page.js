// Pages are whole without scripts, but for their figures. This adds the conveniences.
import { drawFigure } from "./figures.js";
import { improvePeriodicTable } from "./periodic.js";
import { improveTable } from "./tables.js";

function improve(part) {
  part.querySelectorAll(".table").forEach(improveTable);
  part.querySelectorAll(".periodic").forEach(improvePeriodicTable);
  part.querySelectorAll(".later").forEach(fill);
  part.querySelectorAll("figure").forEach(drawFigure);
}

// Puts the page that a link leads to in the link's place, unless the data changed in between.
async function fill(place) {
  place.ariaBusy = "true";
  try {
    const reply = await fetch(place.querySelector("a").href);
    const other = new DOMParser().parseFromString(await reply.text(), "text/html");
    if (snapshotOf(other) !== snapshotOf(document)) return location.reload();
    place.replaceChildren(...(reply.ok ? other.querySelector("#part").children : other.querySelectorAll(".refusal")));
    improve(place);
  } finally {
    place.ariaBusy = null;
  }
}

const snapshotOf = (page) => page.querySelector("footer cite").textContent;

improve(document);
