(() => {
  // A notebook runs this once for each output, and one set of listeners serves all.
  if (window.manaphorCastIsListening) return;
  window.manaphorCastIsListening = true;

  const STEPS = { ArrowLeft: -1, ArrowRight: 1, Enter: 1 };
  // For each section: the chosen entity's appearances, its speech, and the current place.
  const choices = new WeakMap();

  const sectionOf = (node) => node.closest?.(".manaphor section");
  const listOf = (section) => section?.querySelector(".manaphor-cast select");

  function highlight({ stops, speech }, isOn) {
    for (const stop of stops) stop.classList.toggle("manaphor-chosen", isOn);
    for (const run of speech) run.classList.toggle("manaphor-said", isOn);
  }

  function choose(section, id) {
    const list = listOf(section);
    if (choices.has(section)) {
      highlight(choices.get(section), false);
      setCurrent(section, null);
    }
    list.value = id;
    const find = (name) => [...section.querySelectorAll(`[${name}~="${id}"]`)];
    choices.set(section, { stops: find("data-who"), speech: find("data-by") });
    highlight(choices.get(section), true);
    setCurrent(section, null);
    section.querySelector(".manaphor-aliases").textContent = list.selectedOptions[0]?.title ?? "";
    for (const button of section.querySelectorAll("button")) button.disabled = !id;
  }

  function setCurrent(section, stop) {
    const choice = choices.get(section);
    choice.current?.classList.remove("manaphor-current");
    choice.current = stop;
    stop?.classList.add("manaphor-current");
    const { length } = choice.stops;
    const place = stop ? `${choice.stops.indexOf(stop) + 1} of ${length}` : `${length} in all`;
    section.querySelector("output").value = length ? place : "";
  }

  function isInWindow(element) {
    const { top, bottom } = element.getBoundingClientRect();
    return bottom > 0 && top < window.innerHeight;
  }

  // By halving, since to measure an element the browser must lay out its block.
  function countWhile(items, test) {
    let [low, high] = [0, items.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (test(items[middle])) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** Go on from the focused words, or from the last step, unless the reader has scrolled away. */
  function step(section, by) {
    const { stops = [], current } = choices.get(section) ?? {};
    if (!stops.length) return null;
    const from = [document.activeElement, current].find(
      (element) => element?.closest(".manaphor-text") && isInWindow(element),
    );
    const before = countWhile(stops, (stop) =>
      from
        ? stop.compareDocumentPosition(from) & Node.DOCUMENT_POSITION_FOLLOWING
        : stop.getBoundingClientRect().top < 0,
    );
    const index = by < 0 ? before - 1 : before + (stops[before] === from);
    const stop = stops.at(index % stops.length);
    setCurrent(section, stop);
    stop.scrollIntoView({ block: isInWindow(stop) ? "nearest" : "center" });
    return stop;
  }

  function focus(stop) {
    if (!stop.hasAttribute("tabindex")) stop.tabIndex = -1;
    stop.focus({ preventScroll: true });
  }

  function onKey(event) {
    const { key, target, altKey, ctrlKey, metaKey, shiftKey } = event;
    const section = sectionOf(target);
    const list = listOf(section);
    if (!list || altKey || ctrlKey || metaKey || shiftKey) return;
    if (key === "Escape") {
      // The first Escape only hides an anaphor's card.
      if (target === list) choose(section, "");
      else if (!target.hasAttribute("aria-describedby")) list.focus({ preventScroll: true });
    } else if (key in STEPS && !(key === "Enter" && target.matches("button"))) {
      const stop = step(section, STEPS[key]);
      if (!stop) return;
      event.preventDefault();
      focus(stop);
    }
  }

  function onClick({ target }) {
    const section = sectionOf(target);
    if (!section) return;
    const stop = target.closest("span[data-who]");
    if (target.dataset.step) {
      step(section, Number(target.dataset.step));
    } else if (target.matches("button")) {
      choose(section, "");
      listOf(section).focus({ preventScroll: true });
    } else if (stop && getSelection().isCollapsed) {
      choose(section, stop.dataset.who.split(" ")[0]);
      setCurrent(section, stop);
      focus(stop);
    }
  }

  document.addEventListener("keydown", onKey, { capture: true });
  document.addEventListener("click", onClick);
  document.addEventListener("change", ({ target }) => {
    if (target.matches(".manaphor-cast select")) choose(sectionOf(target), target.value);
    if (target.matches(".manaphor-legend input")) {
      target.closest(".manaphor").classList.toggle("manaphor-unlabelled", !target.checked);
    }
  });
})();
