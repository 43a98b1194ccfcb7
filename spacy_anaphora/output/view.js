(() => {
  "use strict";
  // One set of listeners serves every view on the page, those added later too.
  if (window.spacyAnaphoraViews) return;
  const views = (window.spacyAnaphoraViews = new WeakMap());

  const TARGETS = ".sa-view .sa-m, .sa-view .sa-row, .sa-view .sa-label";
  // Each is one Tab stop, and arrows move inside it.
  const REGIONS = ".sa-view .sa-text, .sa-view .sa-list";
  // A hand that rests on a mouse moves it by fewer pixels.
  const TREMOR = 4;
  const closest = (node, selector) => (node instanceof Element ? node.closest(selector) : null);
  const isStart = (mark) => !mark.classList.contains("sa-continues");
  const follows = (first, other) => first.compareDocumentPosition(other) & Node.DOCUMENT_POSITION_FOLLOWING;

  // Indexed on first use, so that lighting an entity never searches a whole novel.
  function viewOf(element) {
    const root = element.closest(".sa-view");
    if (!views.has(root)) {
      const rows = [...root.querySelectorAll(".sa-row")];
      const marks = [...root.querySelectorAll(".sa-m")];
      const entities = new Map(rows.map((row) => [row.dataset.entity, { row, marks: [], labels: [] }]));
      for (const mark of marks) entities.get(mark.dataset.entity)?.marks.push(mark);
      for (const label of root.querySelectorAll(".sa-label")) entities.get(label.dataset.entity).labels.push(label);
      const status = root.querySelector(".sa-status");
      views.set(root, { root, rows, marks, entities, status, lit: [], shown: null, kept: null, stops: new Map() });
    }
    return views.get(root);
  }

  function mentionsOf(view, target) {
    return view.entities.get(target.dataset.entity)?.marks.filter(isStart) ?? [target];
  }

  function describe(view, target) {
    const entity = view.entities.get(target.dataset.entity);
    if (!entity) {
      return target.dataset.label ? `Refers to nothing: ${target.dataset.label}` : "Mentioned once";
    }
    const name = `${target.dataset.entity}: ${entity.row.querySelector(".sa-name").textContent}`;
    const { length } = mentionsOf(view, target);
    const place = mentionsOf(view, target).indexOf(target) + 1;
    const facts = place
      ? [`mention ${place} of ${length}`, `score ${target.dataset.score}`]
      : [`${length} mention${length > 1 ? "s" : ""}`];
    return [name, entity.row.dataset.type, ...facts].filter(Boolean).join(" \u00b7 ");
  }

  function light(view, target) {
    for (const element of view.lit) element.classList.remove("sa-lit", "sa-member");
    view.lit = [];
    view.shown = target;
    view.status.textContent = target ? describe(view, target) : "";
    if (!target) return;
    const add = (elements, style) => {
      for (const element of elements) {
        element.classList.add(style);
        view.lit.push(element);
      }
    };
    const entity = view.entities.get(target.dataset.entity);
    if (!entity) return add([target], "sa-lit");
    add([entity.row, ...entity.marks, ...entity.labels], "sa-lit");
    for (const id of entity.row.dataset.members.split(" ").filter(Boolean)) {
      const member = view.entities.get(id);
      add([member.row, ...member.marks, ...member.labels], "sa-member");
    }
  }

  // A mark becomes focusable only when needed: on Tab, browsers lay out every one that is.
  function focus(target) {
    target.tabIndex = -1;
    target.focus();
    // Now with the status line at its new height. A frame that is not active sends no focusin.
    keep(viewOf(target), target);
    target.scrollIntoView({ block: "nearest" });
  }

  function keep(view, target) {
    rest();
    if (target) view.stops.set(target.closest(REGIONS), target);
    if (target !== view.shown) light(view, target);
    view.kept = target;
  }

  const shownRows = (view) => view.rows.filter((row) => !row.parentElement.hidden);

  function shownMarks(view) {
    const hidden = view.root.classList.contains("sa-no-singletons");
    return view.marks.filter((mark) => isStart(mark) && !(hidden && mark.matches(".sa-singleton")));
  }

  function neighbour(view, target, key) {
    const isRow = target.matches(".sa-row");
    const sameEntity = key === "ArrowUp" || key === "ArrowDown";
    const all = isRow ? shownRows(view) : sameEntity ? mentionsOf(view, target) : shownMarks(view);
    // A click can land on a later piece of a crossing mention, which is in no list.
    const at = all.includes(target) ? all.indexOf(target) : all.findLastIndex((other) => !follows(target, other));
    const places = { ArrowLeft: at - 1, ArrowUp: at - 1, ArrowRight: at + 1, ArrowDown: at + 1 };
    const place = { ...places, Home: 0, End: all.length - 1 }[key];
    return place === undefined ? null : (all[place] ?? target);
  }

  // By bisection, so that the browser lays out few blocks of a novel.
  function firstOnScreen(view) {
    const marks = shownMarks(view);
    const { top } = view.root.querySelector(".sa-text").getBoundingClientRect();
    let [low, high] = [0, marks.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (marks[middle].getBoundingClientRect().top < top) low = middle + 1;
      else high = middle;
    }
    return marks[low];
  }

  function step(view, key) {
    const { kept } = view;
    if (!kept) return firstOnScreen(view);
    return kept.matches(".sa-row") ? mentionsOf(view, kept)[0] : neighbour(view, kept, key);
  }

  // A row leads to its entity's first mention, and a speaker's label to the next one.
  function mentionFor(view, target) {
    const mentions = mentionsOf(view, target);
    if (target.matches(".sa-row")) return mentions[0];
    return mentions.find((mention) => follows(target, mention)) ?? mentions.at(-1);
  }

  function tabStop(view, target, backwards) {
    const stops = [...view.root.querySelectorAll(".sa-singletons, .sa-text, .sa-filter > *, .sa-list")];
    return stops[stops.indexOf(target.closest(REGIONS)) + (backwards ? -1 : 1)];
  }

  const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").replaceAll("\u2019", "'").toLowerCase();

  function filter(view) {
    const words = folded(view.root.querySelector(".sa-filter input").value).split(/\s+/);
    const type = view.root.querySelector(".sa-filter select")?.value;
    for (const row of view.rows) {
      const names = folded(`${row.querySelector(".sa-name").textContent} ${row.dataset.aliases}`);
      const isOfType = type === "characters" ? row.matches(".sa-character") : type === `type:${row.dataset.type}`;
      row.parentElement.hidden = !((!type || isOfType) && words.every((word) => names.includes(word)));
    }
    for (const part of view.root.querySelectorAll(".sa-part")) part.hidden = !part.querySelector("li:not([hidden])");
    view.root.querySelector(".sa-no-match").hidden = shownRows(view).length > 0;
    view.stops.delete(view.root.querySelector(".sa-list"));
  }

  function on(type, selector, handle) {
    document.addEventListener(type, (event) => {
      const target = closest(event.target, selector);
      if (target) handle(viewOf(target), target, event);
    }, true);
  }

  // Browsers also send mouseover when the text moves under a mouse, so only its own moves count.
  const mouse = { x: NaN, y: NaN, isResting: false, target: null };

  function rest() {
    mouse.isResting = true;
    mouse.target = null;
  }

  function point(target) {
    if (target === mouse.target) return;
    const [left, entered] = [mouse.target, target].map((element) => element && viewOf(element));
    if (left && left !== entered) light(left, left.kept);
    if (entered) light(entered, target);
    mouse.target = target;
  }

  document.addEventListener("pointermove", ({ pointerType, target, screenX, screenY }) => {
    if (pointerType === "touch") return;
    if (mouse.isResting && Math.hypot(screenX - mouse.x, screenY - mouse.y) < TREMOR) return;
    Object.assign(mouse, { x: screenX, y: screenY, isResting: false });
    point(closest(target, TARGETS));
  }, true);
  document.addEventListener("pointerout", ({ relatedTarget }) => relatedTarget || point(null), true);
  document.addEventListener("scroll", ({ target }) => {
    if (!mouse.target || !target.contains(mouse.target)) return;
    point(null);
    rest();
  }, true);

  on("focusin", TARGETS, keep);
  on("focusin", REGIONS, (view, region, { target }) => {
    if (target !== region || !region.matches(":focus-visible")) return;
    const stop = view.stops.get(region) ?? (region.matches(".sa-list") ? shownRows(view)[0] : firstOnScreen(view));
    if (stop) focus(stop);
  });
  on("click", ".sa-view", (view, root, { target: clicked }) => {
    const [target, button] = [TARGETS, ".sa-step"].map((selector) => closest(clicked, selector));
    if (button) {
      const next = step(view, button.dataset.key);
      if (next) focus(next);
    } else if (target) {
      if (!target.matches(".sa-m")) focus(mentionFor(view, target));
      else if (getSelection().isCollapsed) focus(target);
    } else if (clicked.matches(".sa-singletons")) {
      root.classList.toggle("sa-no-singletons", !clicked.checked);
    } else if (!closest(clicked, ".sa-filter, .sa-bar")) {
      keep(view, null);
    }
  });
  on("input", ".sa-view .sa-filter", filter);
  on("change", ".sa-view .sa-filter", filter);
  on("keydown", ".sa-view .sa-filter input", (view, input, event) => {
    // A notebook has its own uses for letters.
    event.stopPropagation();
    const [row] = shownRows(view);
    if (!row || event.isComposing || !["Enter", "ArrowDown"].includes(event.key)) return;
    focus(event.key === "Enter" ? mentionFor(view, row) : row);
    event.preventDefault();
  });
  on("keydown", TARGETS, (view, target, event) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const next = event.shiftKey ? null : neighbour(view, target, event.key);
    const stop = event.key === "Tab" && tabStop(view, target, event.shiftKey);
    if (next) focus(next);
    else if (stop) stop.focus();
    else if (event.key === "Escape") keep(view, null);
    else return;
    // A notebook has its own uses for these keys.
    event.preventDefault();
    event.stopPropagation();
  });
})();
