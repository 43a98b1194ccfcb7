(() => {
  "use strict";
  // One set of listeners serves every view on the page, those added later too.
  if (window.spacyAnaphoraViews) return;
  const views = (window.spacyAnaphoraViews = new WeakMap());

  const TARGETS = ".sa-view .sa-m, .sa-view .sa-row";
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

  // The text and the list are one Tab stop each; arrows move inside them.
  function moveTabStop(view, target) {
    const region = target.closest(".sa-text, ol");
    (view.stops.get(region) ?? region).tabIndex = -1;
    view.stops.set(region, target);
    target.tabIndex = 0;
  }

  function shownMarks(view) {
    const hidden = view.root.classList.contains("sa-no-singletons");
    return view.marks.filter((mark) => isStart(mark) && !(hidden && mark.matches(".sa-singleton")));
  }

  function neighbour(view, target, key) {
    const isRow = target.matches(".sa-row");
    const sameEntity = key === "ArrowUp" || key === "ArrowDown";
    const all = isRow ? view.rows : sameEntity ? mentionsOf(view, target) : shownMarks(view);
    const at = all.indexOf(target);
    const places = { ArrowLeft: at - 1, ArrowUp: at - 1, ArrowRight: at + 1, ArrowDown: at + 1 };
    const place = { ...places, Home: 0, End: all.length - 1 }[key];
    return place === undefined ? null : (all[place] ?? target);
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
    moveTabStop(view, target);
    light(view, (view.kept = target));
  });
  on("click", (view, target) => {
    if (target.matches(".sa-row")) mentionsOf(view, target)[0].focus();
  });
  on("keydown", (view, target, event) => {
    if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    const next = neighbour(view, target, event.key);
    if (next) next.focus();
    else if (event.key === "Escape") light(view, (view.kept = null));
    else return;
    // A notebook has its own uses for these keys.
    event.preventDefault();
    event.stopPropagation();
  });

  document.addEventListener("focusin", ({ target }) => {
    if (!target.matches?.(".sa-view :is(.sa-text, ol):focus-visible")) return;
    const view = viewOf(target);
    (target.matches("ol") ? view.rows : shownMarks(view))[0]?.focus();
  });
  document.addEventListener("click", ({ target }) => {
    if (!closest(target, ".sa-view") || closest(target, TARGETS)) return;
    const view = viewOf(target);
    if (target.matches(".sa-singletons")) view.root.classList.toggle("sa-no-singletons", !target.checked);
    else light(view, (view.kept = null));
  });
})();
