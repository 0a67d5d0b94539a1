(() => {
  // A notebook runs this once for each output, and one set of listeners serves all.
  if (window.manaphorIsListening) return;
  window.manaphorIsListening = true;

  const SVG = "http://www.w3.org/2000/svg";
  const GAP = 8;
  let shown = null;

  const anaphorAt = (node) => node?.closest?.(".manaphor mark") ?? null;

  function add(parent, tag, text) {
    parent.appendChild(document.createElement(tag)).textContent = text;
  }

  function addShape(parent, tag, attributes) {
    const shape = parent.appendChild(document.createElementNS(SVG, tag));
    for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
    return shape;
  }

  function makeCard(root, description) {
    const card = root.appendChild(document.createElement("div"));
    Object.assign(card, { className: "manaphor-card", id: "manaphor-card", role: "tooltip" });
    const [heading, ...rows] = description.split("\n");
    add(card, "b", heading);
    for (const row of rows) {
      const colon = row.indexOf(": ");
      add(card, "i", row.slice(0, colon));
      add(card, "span", row.slice(colon + 2));
    }
    // As a popover it is not clipped by a notebook's cell.
    card.popover = "manual";
    card.showPopover?.();
    return card;
  }

  function placeCard() {
    if (!shown) return;
    const word = shown.anaphor.getBoundingClientRect();
    const card = shown.card.getBoundingClientRect();
    const { clientWidth } = document.documentElement;
    const fits = word.bottom + GAP + card.height <= window.innerHeight;
    const left = Math.max(GAP, Math.min(word.left, clientWidth - card.width - GAP));
    shown.card.style.left = `${left}px`;
    shown.card.style.top = `${fits ? word.bottom + GAP : word.top - GAP - card.height}px`;
  }

  function drawArcs(root, anaphor, targets) {
    const arcs = addShape(root, "svg", { class: "manaphor-arcs", "aria-hidden": true });
    arcs.style.setProperty("--active", anaphor.style.getPropertyValue("--active"));
    const origin = root.getBoundingClientRect();
    const [word] = anaphor.getClientRects();
    const [x, y] = [word.left + word.width / 2 - origin.left, word.top - origin.top];
    for (const runs of targets.filter((runs) => runs.length)) {
      const box = [...runs.at(-1).getClientRects()].at(-1);
      const isAbove = box.bottom <= word.top;
      const toX = box.left + box.width / 2 - origin.left;
      const toY = (isAbove ? box.bottom : box.top) - origin.top;
      const bend = isAbove ? (y + toY) / 2 : Math.min(y, toY) - 14;
      addShape(arcs, "path", { d: `M${x},${y} C${x},${bend} ${toX},${bend} ${toX},${toY}` });
      addShape(arcs, "circle", { cx: toX, cy: toY, r: 2 });
    }
    return arcs;
  }

  // The text moves when a block that has come near the window gets its true height.
  const resizing = new ResizeObserver(([{ target }]) => {
    shown.arcs.remove();
    shown.arcs = drawArcs(target, shown.anaphor, shown.targets);
    placeCard();
  });

  function hide() {
    if (!shown) return;
    resizing.disconnect();
    const { anaphor, title, card, arcs, lit } = shown;
    shown = null;
    anaphor.title = title;
    anaphor.removeAttribute("aria-describedby");
    for (const [element, name] of lit) element.classList.remove(name);
    card.remove();
    arcs.remove();
  }

  function show(anaphor) {
    if (anaphor === shown?.anaphor) return;
    hide();
    if (!anaphor) return;
    const root = anaphor.closest(".manaphor");
    const section = anaphor.closest("section");
    const runsOf = (id) => [...section.querySelectorAll(`[data-in~="${id}"]`)];
    const pointers = JSON.parse(anaphor.dataset.to);
    const lit = [[anaphor, "manaphor-active"]];
    for (const [role, ids] of Object.entries(pointers)) {
      for (const run of ids.flatMap(runsOf)) lit.push([run, `manaphor-${role}`]);
    }
    for (const [element, name] of lit) element.classList.add(name);
    // Not on the root, which would have the browser restyle the whole text.
    const tint = getComputedStyle(anaphor).getPropertyValue("--tint");
    for (const [element] of lit) element.style.setProperty("--active", tint);
    const { title } = anaphor;
    const targets = pointers.target.map(runsOf);
    const arcs = drawArcs(root, anaphor, targets);
    shown = { anaphor, title, card: makeCard(root, title), targets, arcs, lit };
    shown.card.style.setProperty("--active", tint);
    resizing.observe(root);
    anaphor.removeAttribute("title");
    anaphor.setAttribute("aria-describedby", shown.card.id);
    placeCard();
  }

  // Not mouseover, which also fires when Tab scrolls the text under a resting mouse.
  let hovered = null;
  document.addEventListener("mousemove", ({ target }) => {
    if (anaphorAt(target) === hovered) return;
    hovered = anaphorAt(target);
    show(hovered ?? anaphorAt(document.activeElement));
  });
  document.addEventListener("focusin", ({ target }) => show(anaphorAt(target)));
  document.addEventListener("focusout", hide);
  document.addEventListener("keydown", ({ key }) => key === "Escape" && hide());
  document.addEventListener("scroll", placeCard, { capture: true, passive: true });
  window.addEventListener("resize", hide);
})();
