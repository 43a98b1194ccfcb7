(() => {
  "use strict";
  // One set of listeners serves every view on the page, those added later too.
  if (window.spacyAnaphoraViews) return;
  const views = (window.spacyAnaphoraViews = new WeakMap());

  const TARGETS = ".sa-view .sa-m, .sa-view .sa-row";
  // Each is one Tab stop, and arrows move inside it.
  const REGIONS = ".sa-view .sa-text, .sa-view .sa-side";
  const closest = (node, selector) => (node instanceof Element ? node.closest(selector) : null);
  const isStart = (mark) => !mark.classList.contains("sa-continues");

  // Indexed on first use, so that lighting an entity never searches a whole novel.
  function viewOf(element) {
    const root = element.closest(".sa-view");
    if (!views.has(root)) {
      const rows = [...root.querySelectorAll(".sa-row")];
      const marks = [...root.querySelectorAll(".sa-m")];
      const entities = new Map(rows.map((row) => [row.dataset.entity, { row, marks: [] }]));
      for (const mark of marks) entities.get(mark.dataset.entity)?.marks.push(mark);
      const status = root.querySelector(".sa-status");
      views.set(root, { root, rows, marks, entities, status, lit: [], kept: null, stops: new Map() });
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
    const mentions = mentionsOf(view, target);
    const place = mentions.indexOf(target) + 1;
    if (!place) return `${name} \u00b7 ${mentions.length} mention${mentions.length > 1 ? "s" : ""}`;
    return `${name} \u00b7 mention ${place} of ${mentions.length} \u00b7 score ${target.dataset.score}`;
  }

  function light(view, target) {
    for (const element of view.lit) element.classList.remove("sa-lit", "sa-member");
    view.lit = [];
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
    add([entity.row, ...entity.marks], "sa-lit");
    for (const id of entity.row.dataset.members.split(" ").filter(Boolean)) {
      const member = view.entities.get(id);
      add([member.row, ...member.marks], "sa-member");
    }
  }

  // A mark becomes focusable only when needed: on Tab, browsers lay out every one that is.
  function focus(target) {
    target.tabIndex = -1;
    target.focus();
  }

  function shownMarks(view) {
    const hidden = view.root.classList.contains("sa-no-singletons");
    return view.marks.filter((mark) => isStart(mark) && !(hidden && mark.matches(".sa-singleton")));
  }

  function neighbour(view, target, key) {
    const isRow = target.matches(".sa-row");
    const sameEntity = key === "ArrowUp" || key === "ArrowDown";
    const all = isRow ? view.rows : sameEntity ? mentionsOf(view, target) : shownMarks(view);
    // A click can land on a later piece of a crossing mention, which is in no list.
    const follows = (other) => target.compareDocumentPosition(other) & Node.DOCUMENT_POSITION_FOLLOWING;
    const at = all.includes(target) ? all.indexOf(target) : all.findLastIndex((other) => !follows(other));
    const places = { ArrowLeft: at - 1, ArrowUp: at - 1, ArrowRight: at + 1, ArrowDown: at + 1 };
    const place = { ...places, Home: 0, End: all.length - 1 }[key];
    return place === undefined ? null : (all[place] ?? target);
  }

  function tabStop(view, target, backwards) {
    const stops = view.root.querySelectorAll(".sa-singletons, .sa-text, .sa-side");
    return stops[(target.matches(".sa-row") ? 2 : 1) + (backwards ? -1 : 1)];
  }

  function on(type, handle) {
    document.addEventListener(type, (event) => {
      const target = closest(event.target, TARGETS);
      if (target) handle(viewOf(target), target, event);
    }, true);
  }

  on("mouseover", light);
  on("mouseout", (view) => light(view, view.kept));
  on("focusin", (view, target) => {
    view.stops.set(target.closest(REGIONS), target);
    light(view, (view.kept = target));
  });
  on("click", (view, target) => {
    if (target.matches(".sa-row")) focus(mentionsOf(view, target)[0]);
    else if (getSelection().isCollapsed) focus(target);
  });
  on("keydown", (view, target, event) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const next = event.shiftKey ? null : neighbour(view, target, event.key);
    const stop = event.key === "Tab" && tabStop(view, target, event.shiftKey);
    if (next) focus(next);
    else if (stop) stop.focus();
    else if (event.key === "Escape") light(view, (view.kept = null));
    else return;
    // A notebook has its own uses for these keys.
    event.preventDefault();
    event.stopPropagation();
  });

  document.addEventListener("focusin", ({ target }) => {
    if (!target.matches?.(`:is(${REGIONS}):focus-visible`)) return;
    const view = viewOf(target);
    const stop = view.stops.get(target) ?? (target.matches(".sa-side") ? view.rows : shownMarks(view))[0];
    if (stop) focus(stop);
  });
  document.addEventListener("click", ({ target }) => {
    if (!closest(target, ".sa-view") || closest(target, TARGETS)) return;
    const view = viewOf(target);
    if (target.matches(".sa-singletons")) view.root.classList.toggle("sa-no-singletons", !target.checked);
    else light(view, (view.kept = null));
  });
})();
