// Cards are drawn a few screenfuls at a time, so a slider costs the same with any number of verbs.
// A batch is measured in chips, and a card's own frame counts as three.
const CARD_BATCH = 380;
const CARD_CHIPS = 40;

/** A name or note that turns into a text box when it is clicked. */
function annotation(page, card, field) {
  const label = `${field} of cluster ${card.number}`;
  const kind = field === "note" && !card.note ? "add-note" : field;
  const view = h(`button.vc-${kind}${card[field] ? "" : ".vc-blank"}`, { "aria-label": label, onclick: edit }, card[field] || `${field}…`);
  function edit() {
    const box = h(`input.vc-${field}`, {
      value: card[field], "aria-label": label,
      onkeydown({ key, isComposing }) {
        if (key === "Escape") box.value = card[field];
        if ((key === "Enter" || key === "Escape") && !isComposing) box.blur();
      },
      onblur() {
        box.onblur = null;
        if (box.value !== card[field]) page.ask("cards", "annotate", card.verbs, field, box.value);
        view.hidden = false;
        setTimeout(() => box.remove());
        box.hidden = true;
      },
    });
    view.hidden = true;
    (kind === "add-note" ? view.parentElement : view).after(box);
    box.focus();
  }
  return view;
}

function cardView(page, card, verbChips) {
  const [name, note] = ["name", "note"].map((field) => annotation(page, card, field));
  const list = (names, and) => (names.length > 2 ? `${names.length} classes` : names.map((name) => page.tags.get(name)).join(and));
  const marks = [
    card.joins.length > 0 && h("span.vc-badge.vc-joins", { title: `Holds two or more verbs from each of ${card.joins.join(", ")}` },
      `joins ${list(card.joins, " + ")}`),
    card.splits.length > 0 && h("span.vc-badge.vc-splits",
      { title: card.splits.map(([name, others]) => `Class ${name} is also in #${others.join(", #")}`).join("\n") },
      `splits ${list(card.splits.map(([name]) => name), ", ")}`),
    card.bridged && h("span.vc-badge.vc-bad", { title: "No draw joins them, but a chain of other pairs does. Raise prob_link." }, `bridges ${card.bridged}`),
  ];
  return h("article.vc-card", { "data-cluster": card.number, "--size": Math.max(Math.min(card.verbs.length, CARD_CHIPS), 7 * marks.filter(Boolean).length + 2) },
    h("header", h("b", `#${card.number}`), name, !card.note && note, marks),
    card.note && note, h(".vc-wrap", verbChips),
    h(".vc-features", card.features.map(([name, share, elsewhere]) =>
      h("span", { title: `${name}: ${percent(share)} here, ${percent(elsewhere)} among other verbs` }, featureLabel(name), " ", h("i", percent(share))))));
}

/** Make `wanted` the children, moving none that is in place and never `fixed`, which has the focus. */
function arrange(parent, wanted, fixed) {
  const kept = new Set(fixed ? [fixed] : wanted);
  for (const child of [...parent.children]) if (!kept.has(child)) child.remove();
  wanted.forEach((child, at) => parent.children[at] === child || parent.insertBefore(child, parent.children[at] ?? null));
}

function cardsPanel(page) {
  const search = h("input", { type: "search", placeholder: "Search a verb, class or name", "aria-label": "Search", oninput: restart });
  const only = h("select", { "aria-label": "Show", onchange: restart },
    ["all clusters", "splits and joins", "named"].map((text) => h("option", text)));
  const summary = h("span.vc-muted.vc-clip.vc-grow");
  const grid = h(".vc-card-grid");
  const more = h("button.vc-more", { onclick: extend });
  const rest = h(".vc-rest");
  const scroller = h(".vc-scroll", grid, more, rest);
  const element = h(".vc-cards", h(".vc-row.vc-cards-head", h(".vc-heading", "Clusters"), summary, only, search), scroller);
  let views = new Map();
  let limit = CARD_BATCH;
  let lastLinked;

  function restart() {
    [limit, scroller.scrollTop] = [CARD_BATCH, 0];
    draw();
  }

  function extend() {
    limit += 3 * CARD_BATCH;
    draw();
  }

  function draw() {
    const now = page.model.get("cards");
    const query = search.value.trim().toLowerCase();
    const has = (text) => text?.toLowerCase().includes(query);
    const hit = (verb) => query && (has(verb) || page.gold.get(verb)?.toLowerCase() === query);
    const linked = new Set(now?.linked);
    const verbChip = (verb, suffix) => {
      const view = chip(page, verb, suffix);
      view.classList.toggle("vc-hit", !!hit(verb) || linked.has(verb));
      return view;
    };
    const verbChips = (verbs, most) => {
      const classes = [...Map.groupBy(verbs, (verb) => page.gold.get(verb))];
      const sorted = classes.sort(([a, one], [b, other]) => !a - !b || other.length - one.length).flatMap(([, run]) => run);
      const sought = (verb) => !!hit(verb) || linked.has(verb);
      if (verbs.length > most) sorted.sort((a, b) => sought(b) - sought(a));
      return some(sorted, most, (verb) => verbChip(verb));
    };
    const passes = (card) => [true, card.joins.length + card.splits.length, card.name + card.note][only.selectedIndex];
    const found = (now?.cards ?? []).filter((card) => passes(card) && (!query || card.verbs.some(hit) || has(card.name) || has(card.note)
      || query.replace("#", "") === `${card.number}` || card.features.some(([name]) => has(name) || has(featureLabel(name)))));
    // The cards of the verbs just linked come first, wherever their numbers would put them.
    const pinned = (card) => card.verbs.some((verb) => linked.has(verb));
    found.sort((a, b) => pinned(b) - pinned(a));
    if (`${now?.linked}` !== lastLinked) [lastLinked, scroller.scrollTop] = [`${now?.linked}`, 0];
    if (query) found.sort((a, b) => b.verbs.some((v) => v.toLowerCase() === query) - a.verbs.some((v) => v.toLowerCase() === query));
    const isCard = (card) => card.verbs.length > 1 || card.name || card.note || pinned(card) || query;
    const cards = found.filter(isCard);
    const singles = found.filter((card) => !isCard(card));
    const uncovered = only.selectedIndex ? [] : (now?.uncovered ?? []).filter((verb) => !query || hit(verb));

    const editing = grid.querySelector(".vc-card:has(input:focus)");
    const earlier = views;
    let spent = 0;
    const drawn = cards.filter((card) => (spent += Math.min(card.verbs.length, CARD_CHIPS) + 3) <= limit);
    views = new Map(drawn.map((card) => {
      const key = JSON.stringify([card, query, card.verbs.filter((verb) => linked.has(verb))]);
      return [key, earlier.get(key) ?? cardView(page, card, verbChips(card.verbs, CARD_CHIPS))];
    }));
    const wanted = [...views.values()];
    if (editing && !wanted.includes(editing)) {
      // The card being typed in stays until the typing ends.
      const successor = wanted.findIndex((view) => view.dataset.cluster === editing.dataset.cluster);
      if (successor >= 0) wanted.splice(successor, 1);
      wanted.splice([...grid.children].indexOf(editing), 0, editing);
      editing.addEventListener("focusout", () => setTimeout(draw), { once: true });
    }
    arrange(grid, wanted, editing);

    more.hidden = cards.length === drawn.length;
    more.textContent = `${plural(cards.length - drawn.length, "more cluster")}…`;
    const group = (kind, title, hint, size, chips) => size > 0 &&
      h(`section.vc-${kind}`, h(".vc-row", h(".vc-heading", `${title} · ${count(size)}`), h(".vc-muted.vc-clip", hint)), h(".vc-wrap", chips));
    fill(rest,
      group("singletons", "Singletons", "seldom drawn with any other verb", singles.length, some(singles, 60, (card) => {
        const view = verbChip(card.verbs[0]);
        view.title += `\n#${card.number}: ${card.features.map(([name]) => featureLabel(name)).join(", ")}`;
        return view;
      })),
      group("uncovered", "Not covered", "between the two thresholds", uncovered.length, verbChips(uncovered, 80)),
      !now && empty("The clusters appear with the first sweep. The very first run also compiles the sampler."),
      now && !found.length && !uncovered.length && empty("Nothing matches."));
    const marked = (kind) => (now?.cards ?? []).filter((card) => card[kind].length).length;
    const gold = page.model.get("vocabulary")?.gold.some(Boolean);
    only.options[1].hidden = !gold;
    summary.textContent = !now ? "" : now.provisional ? "provisional until the draws are complete"
      : gold ? `${marked("splits")} split a class, ${marked("joins")} join classes` : "";
    element.dataset.probLink = now?.prob_link ?? "";
    element.dataset.provisional = now?.provisional ?? true;
  }

  page.watch("vocabulary", () => ((views = new Map()), draw()));
  page.watch("cards", draw);
  return element;
}
