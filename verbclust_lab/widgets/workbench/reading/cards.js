import { fill, h } from "../../base/dom.js";
import { count, empty, featureLabel, fixed, percent, plural, some } from "../../base/format.js";
import { chip, figure } from "../chips.js";
import { keepingFocus, roving } from "../../base/focus.js";
import { ifStored } from "../../base/visitor.js";
import { cardKey, cardSheet, correctable, memberAway } from "../steering/corrections.js";

// Cards are drawn a few screenfuls at a time, so a slider costs the same with any number of verbs.
// A batch is measured in chips, and a card's own frame counts as three.
const CARD_BATCH = 380;
const CARD_CHIPS = 40;

/** Text that was typed on a card when Python stopped. It waits in this tab for the next workbench. */
function unsent(card, field, text) {
  const key = `verbclust-lab ${field} of ${[...card.verbs, ...card.waiting].sort()[0]}`;
  return ifStored(() => (text === undefined ? sessionStorage[key] : text ? (sessionStorage[key] = text) : delete sessionStorage[key]));
}

/** A name or note that turns into a text box when it is clicked. */
function annotation(page, card, field) {
  const label = `${field} of cluster ${card.number}`;
  const kind = field === "note" && !card.note ? "add-note" : field;
  const text = card[field];
  const view = h(`button.vc-${kind}${text ? "" : ".vc-blank"}`, { "aria-label": label, dir: "auto", onclick: () => edit(text).focus(), title: text ? null : `Click to write a ${field}` },
    text || (field === "name" ? `${card.label}\u00a0✎` : "note…"));
  function edit(value) {
    // A one-line box would drop the line breaks of a note that was written elsewhere.
    const box = h(`${/[\r\n]/.test(value) ? "textarea" : "input"}.vc-${field}`, {
      value, "aria-label": label, dir: "auto",
      oninput: () => page.get("lost") && unsent(card, field, box.value),
      onkeydown(event) {
        if (event.key === "Escape") box.value = text;
        if (!["Enter", "Escape"].includes(event.key) || event.isComposing || event.shiftKey) return;
        event.preventDefault();
        view.hidden = false;
        view.focus();
      },
      async onblur() {
        box.onblur = null;
        stop();
        [view.hidden, box.hidden] = [false, true];
        setTimeout(() => box.remove());
        const kept = box.value === text.replace(/\r\n?/g, "\n") || await page.ask("cards", "annotate", cardKey(card), field, box.value);
        unsent(card, field, !kept && page.get("lost") ? box.value : "");
        // The box comes back without the focus, which a dialog may be holding on to.
        if (!kept && view.isConnected) edit(box.value);
      },
    });
    const stop = page.on("lost", () => unsent(card, field, box.value));
    view.hidden = true;
    (kind === "add-note" ? view.parentElement : view).after(box);
    return box;
  }
  const waiting = unsent(card, field);
  if (waiting && waiting !== text) queueMicrotask(() => edit(waiting));
  return view;
}

function cardView(page, card, verbChips) {
  const list = (names, and) => (names.length > 2 ? `${names.length} classes` : names.map((name) => page.tags.get(name)).join(and));
  const marks = [
    card.locked && h("span.vc-badge.vc-locked", { title: "No verb joins or leaves it." }, "locked"),
    card.growing && !card.locked && h("span.vc-badge.vc-good", { title: "Grow a class adds to this card. It is kept once it has a name." }, "growing"),
    card.joins.length > 0 && h("span.vc-badge.vc-joins", { title: `Holds two or more verbs from each of ${card.joins.join(", ")}` },
      `joins ${list(card.joins, " + ")}`),
    card.splits.length > 0 && h("span.vc-badge.vc-splits",
      { title: card.splits.map(([name, others]) => `Class ${name} is also in #${others.join(", #")}`).join("\n") },
      `splits ${list(card.splits.map(([name]) => name), ", ")}`),
  ];
  const actions = h("button.vc-quiet.vc-actions", {
    "aria-label": `actions for cluster ${card.number}`, title: "Add a verb, merge, split or lock", onclick: () => cardSheet(page, card),
  }, "⋯");
  const view = h("article.vc-card", { "data-cluster": card.number, "--size": Math.max(Math.min(card.verbs.length, CARD_CHIPS), 7 * marks.filter(Boolean).length + 4) },
    h("header", h("b", `#${card.number}`), annotation(page, card, "name"), !card.note && annotation(page, card, "note"), marks, actions),
    card.note && annotation(page, card, "note"), roving(h(".vc-wrap", verbChips, some(card.waiting, CARD_CHIPS, memberAway))),
    card.bridges.length > 0 && h(".vc-wrap", card.bridges.map((pair) =>
      h("span.vc-badge.vc-bad", { title: card.is_class ? "A cannot-link parts these two members. Take one out, or remove the link." : "No draw joins them, but a chain of other pairs does. Raise prob_link." }, `bridges ${pair}`))),
    roving(h(".vc-features", page.part("alternating")(card.verbs),
      card.vectors_only && h("em", { title: "By their counts, these verbs are hardly more alike than any others." }, "Only the vectors hold it together."),
      card.features.map(([feature, share, elsewhere, uses]) => figure(page, {
        verb: card.verbs, feature, uses, title: `Cluster #${card.number}: ${featureLabel(feature)}`,
        hint: `${feature}: ${percent(share)} here, ${percent(elsewhere)} among other verbs`,
      }, featureLabel(feature), " ", h("i", percent(share)))),
      card.levels.map(([name, level, elsewhere]) =>
        h("span", { title: `${name}: ${fixed(level)} here, ${fixed(elsewhere)} among other verbs` }, name, " ", h("i", fixed(level, 1)))),
      page.get("has_lines") && card.verbs.length > 0 && h("button.vc-figure.vc-typical", {
        "aria-label": `typical lines of cluster ${card.number}`, title: "Read the lines that best show what these verbs share",
        onclick: () => page.lines({ verb: card.verbs, typical: card.features.map(([feature]) => feature) }, `Cluster #${card.number}: typical lines`),
      }, "lines"))));
  [view.verbs, view.key] = [card.verbs, cardKey(card)];
  return view;
}

/** Make `wanted` the children, moving none that is in place and never `fixed`, which has the focus. */
export function arrange(parent, wanted, fixed) {
  const kept = new Set(fixed ? [fixed] : wanted);
  for (const child of [...parent.children]) if (!kept.has(child)) child.remove();
  wanted.forEach((child, at) => parent.children[at] === child || parent.insertBefore(child, parent.children[at] ?? null));
}

export function cardsPanel(page, element) {
  const only = h("select", { "aria-label": "Show", onchange: restart },
    ["all clusters", "splits and joins", "named"].map((text) => h("option", text)));
  const advice = h("p.vc-advice.vc-muted", "Percentages say how often a verb is drawn with its card; a dashed verb is unsure. "
    + "Publish this if every verb needs a class, and the consensus if only sure classes count.");
  const refusal = h("p.vc-advice.vc-warn");
  const summary = h("span.vc-muted.vc-clip.vc-grow");
  const grid = h(".vc-card-grid");
  const more = h("button.vc-more", { onclick: extend });
  const rest = h(".vc-rest");
  const scroller = h(".vc-scroll", refusal, advice, grid, more, rest);
  correctable(page, element, scroller);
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
    if (page.get("area") === "cards") keepingFocus(scroller, paint);
  }

  function paint() {
    const now = page.model.get("cards");
    const query = page.search.value.trim().toLowerCase();
    const has = (text) => text?.toLowerCase().includes(query);
    const hit = (verb) => query && (has(verb) || page.gold.get(verb)?.toLowerCase() === query);
    const linked = new Set(now?.linked);
    const sure = new Map((now?.cards ?? []).flatMap((card) => card.sure?.map((share, at) => [card.verbs[at], share]) ?? []));
    const verbChip = (verb, tag) => {
      const view = chip(page, verb, sure.has(verb) ? percent(sure.get(verb)) : tag);
      view.classList.toggle("vc-unsure", sure.get(verb) < 0.5);
      view.classList.toggle("vc-hit", !!hit(verb) || linked.has(verb));
      return view;
    };
    const verbChips = (verbs, most) => {
      const classes = [...Map.groupBy(verbs, (verb) => page.gold.get(verb))];
      const sorted = classes.sort(([a, one], [b, other]) => !a - !b || other.length - one.length).flatMap(([, run]) => run);
      if (sure.size) sorted.sort((a, b) => sure.get(b) - sure.get(a));
      const sought = (verb) => !!hit(verb) || linked.has(verb);
      if (verbs.length > most) sorted.sort((a, b) => sought(b) - sought(a));
      // A run of one gold class says which only once.
      const repeats = new Set(sure.size ? [] : sorted.filter((verb, at) => at && page.gold.get(verb) === page.gold.get(sorted[at - 1])));
      return some(sorted, most, (verb) => verbChip(verb, repeats.has(verb) ? "" : undefined));
    };
    const passes = (card) => [true, card.joins.length + card.splits.length, card.is_class][only.selectedIndex];
    const found = (now?.cards ?? []).filter((card) => passes(card) && (!query || card.verbs.some(hit) || card.waiting.some(has) || has(card.label) || has(card.note)
      || query.replace("#", "") === `${card.number}` || card.features.some(([name]) => has(name) || has(featureLabel(name)))));
    // The class being grown and the cards of the verbs just linked come first, wherever their numbers would put them.
    const pinned = (card) => card.verbs.some((verb) => linked.has(verb));
    found.sort((a, b) => b.growing - a.growing || pinned(b) - pinned(a));
    if (`${now?.linked}` !== lastLinked) [lastLinked, scroller.scrollTop] = [`${now?.linked}`, 0];
    if (query) found.sort((a, b) => b.verbs.some((v) => v.toLowerCase() === query) - a.verbs.some((v) => v.toLowerCase() === query));
    const isCard = (card) => card.verbs.length > 1 || card.is_class || pinned(card) || query;
    const cards = found.filter(isCard);
    const singles = found.filter((card) => !isCard(card));
    const uncovered = only.selectedIndex ? [] : (now?.uncovered ?? []).filter((verb) => !query || hit(verb));

    const editing = grid.querySelector(".vc-card:has(:is(input, textarea):focus)");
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
      h(`section.vc-${kind}`, h(".vc-row", h(".vc-heading", `${title} · ${count(size)}`), h(".vc-muted.vc-clip", hint)), roving(h(".vc-wrap", chips)));
    fill(rest,
      group("singletons", "Singletons", "seldom drawn with any other verb, or all that a class has left", singles.length, some(singles, 60, (card) => {
        const view = verbChip(card.verbs[0]);
        view.title += `\n#${card.number}: ${card.features.map(([name]) => featureLabel(name)).join(", ")}`;
        return view;
      })),
      group("uncovered", "Not covered", "between the two thresholds; Best partition places them all", uncovered.length, verbChips(uncovered, 80)),
      !now && empty("The clusters appear with the first sweep. The very first run also compiles the sampler."),
      now && !found.length && !uncovered.length && empty("Nothing matches."));
    const marked = (kind) => (now?.cards ?? []).filter((card) => card[kind].length).length;
    const gold = page.model.get("vocabulary")?.gold.some(Boolean);
    only.options[1].hidden = !gold;
    summary.title = summary.textContent = !now ? "" : now.provisional ? "provisional until the draws are complete"
      : gold ? `${marked("splits")} split a class, ${marked("joins")} join classes` : "";
    // An empty consensus needs a word even where there are classes.
    const bare = now && !now.provisional && now.view === "consensus" && !now.cards.some((card) => card.verbs.length > 1);
    refusal.textContent = now?.no_classes ?? (bare ? "No pair of verbs is this sure. Lower prob_link, or see the best partition." : "");
    refusal.hidden = !refusal.textContent;
    advice.hidden = now?.view !== "partition" || !refusal.hidden;
  }

  page.watch("vocabulary has_lines", () => ((views = new Map()), draw()));
  page.watch("cards area", draw);
  page.on("search", restart);
  return { element: scroller, tools: [summary, only] };
}
