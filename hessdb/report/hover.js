// A browser shows an SVG title only after a pause, so show it at once.
const tip = document.getElementById("tip");
document.addEventListener("pointerover", ({ target, clientX, clientY }) => {
  const group = target.closest("svg g:has(> title), svg g[data-tip]");
  tip.hidden = !group;
  if (!group) return;
  const title = group.querySelector("title");
  if (title) {
    group.dataset.tip = title.textContent;
    title.remove();
  }
  tip.textContent = group.dataset.tip;
  tip.style.left = `${Math.max(0, Math.min(clientX + 12, innerWidth - tip.offsetWidth - 20))}px`;
  tip.style.top = `${clientY - 32}px`;
});
