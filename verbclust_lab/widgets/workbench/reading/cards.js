import { fill, h } from "../../base/dom.js";
import { count, empty, featureLabel, fixed, percent, plural, some } from "../../base/format.js";
import { chip, figure } from "../chips.js";
import { keepingFocus, roving } from "../focus.js";
import { cardSheet, correctable } from "../steering/corrections.js";

// Cards are drawn a few screenfuls at a time, so a slider costs the same with any number of verbs.
// A batch is measured in chips, and a card's own frame counts as three.
const CARD_BATCH = 380;
const CARD_CHIPS = 40;

/** A name or note that turns into a text box when it is clicked. `own` is one of the card's names. */
function annotation(page, card, own, field) {
  const at = card.names.indexOf(own);
  const label = `${field} ${at > 0 ? `${at + 1} ` : ""}of cluster ${card.number}`;
  const kind = field === "note" && !own.note ? "add-note" : field;
  let text = own[field];
  const view = h(`button.vc-${kind}${text ? "" : ".vc-blank"}`, { "aria-label": label, dir: "auto", onclick: () => edit(text) }, text || `${field}…`);
  function edit(value) {
    // A one-line box would drop the line breaks of a note that was written elsewhere.
    const box = h(`${/[\r\n]/.test(value) ? "textarea" : "input"}.vc-${field}`, {
      value, "aria-label": label, dir: "auto",
      onkeydown(event) {
        if (event.key === "Escape") box.value = text;
        if (!["Enter", "Escape"].includes(event.key) || event.isComposing || event.shiftKey) return;
        event.preventDefault();
        view.hidden = false;
        view.focus();
      },
      async onblur() {
        box.onblur = null;
        [view.hidden, box.hidden] = [false, true];
        setTimeout(() => box.remove());
        if (box.value === text.replace(/\r\n?/g, "\n")) return;
        const kept = await page.ask("cards", "annotate", card.verbs, field, box.value, own.id);
        if (!kept && view.isConnected) edit(box.value);
      },
    });
    view.hidden = true;
    (kind === "add-note" ? view.parentElement : view).after(box);
    box.focus();
  }
  return view;
}

function cardView(page, card, verbChips) {
  const names = card.names.length ? card.names : [{ id: null, name: "", note: "" }];
  const list = (names, and) => (names.length > 2 ? `${names.length} classes` : names.map((name) => page.tags.get(name)).join(and));
  const marks = [
    card.locked && h("span.vc-badge.vc-locked", { title: "No verb joins or leaves it." }, "locked"),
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
    h("header", h("b", `#${card.number}`), names.map((own) => annotation(page, card, own, "name")),
      !card.note && annotation(page, card, names[0], "note"), marks, actions),
    names.map((own) => own.note && annotation(page, card, own, "note")), roving(h(".vc-wrap", verbChips)),
    card.bridges.length > 0 && h(".vc-wrap", card.bridges.map((pair) =>
      h("span.vc-badge.vc-bad", { title: "No draw joins them, but a chain of other pairs does. Raise prob_link." }, `bridges ${pair}`))),
    roving(h(".vc-features", page.part("alternating")(card.verbs),
      card.vectors_only && h("em", { title: "By their counts, these verbs are hardly more alike than any others." }, "Only the vectors hold it together."),
      card.features.map(([feature, share, elsewhere, uses]) => figure(page, {
        verb: card.verbs, feature, uses, title: `Cluster #${card.number}: ${featureLabel(feature)}`,
        hint: `${feature}: ${percent(share)} here, ${percent(elsewhere)} among other verbs`,
      }, featureLabel(feature), " ", h("i", percent(share)))),
      card.levels.map(([name, level, elsewhere]) =>
        h("span", { title: `${name}: ${fixed(level)} here, ${fixed(elsewhere)} among other verbs` }, name, " ", h("i", fixed(level, 1)))),
      page.get("has_lines") && h("button.vc-figure.vc-typical", {
        "aria-label": `typical lines of cluster ${card.number}`, title: "Read the lines that best show what these verbs share",
        onclick: () => page.lines({ verb: card.verbs, typical: card.features.map(([feature]) => feature) }, `Cluster #${card.number}: typical lines`),
      }, "lines"))));
  view.verbs = card.verbs;
  return view;
}

/** Make `wanted` the children, moving none that is in place and never `fixed`, which has the focus. */
export function arrange(parent, wanted, fixed) {
  const kept = new Set(fixed ? [fixed] : wanted);
  for (const child of [...parent.children]) if (!kept.has(child)) child.remove();
  wanted.forEach((child, at) => parent.children[at] === child || parent.insertBefore(child, parent.children[at] ?? null));
}

export function cardsPanel(page) {
  const search = h("input", { type: "search", placeholder: "Find a verb, class or name", "aria-label": "Search", oninput: restart });
  const only = h("select", { "aria-label": "Show", onchange: restart },
    ["all clusters", "splits and joins", "named"].map((text) => h("option", text)));
  const readings = [
    ["consensus", "Consensus", "Only the groups that hold in nearly every draw"],
    ["partition", "Best partition", "Every verb placed, with how sure its place is"],
  ].map(([value, text, title]) => h("button", { value, title, onclick: () => page.ask("cards", "show", value) }, text));
  const advice = h("p.vc-advice.vc-muted", "Percentages say how often a verb is drawn with its card. "
    + "Publish this if every verb needs a class, and the consensus if only sure classes count.");
  const summary = h("span.vc-muted.vc-clip.vc-grow");
  const grid = h(".vc-card-grid");
  const more = h("button.vc-more", { onclick: extend });
  const rest = h(".vc-rest");
  const scroller = h(".vc-scroll", advice, grid, more, rest);
  const element = h(".vc-cards", h(".vc-row.vc-cards-head", h(".vc-heading", "Clusters"), summary,
    h(".vc-segments", readings), only, search), scroller);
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
    keepingFocus(scroller, paint);
  }

  function paint() {
    const now = page.model.get("cards");
    const query = search.value.trim().toLowerCase();
    const has = (text) => text?.toLowerCase().includes(query);
    const hit = (verb) => query && (has(verb) || page.gold.get(verb)?.toLowerCase() === query);
    const linked = new Set(now?.linked);
    const sure = new Map((now?.cards ?? []).flatMap((card) => card.sure?.map((share, at) => [card.verbs[at], share]) ?? []));
    const verbChip = (verb) => {
      const view = chip(page, verb, sure.has(verb) ? percent(sure.get(verb)) : undefined);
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
    const isCard = (card) => card.verbs.length > 1 || card.name || card.note || card.locked || pinned(card) || query;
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
      group("singletons", "Singletons", "seldom drawn with any other verb", singles.length, some(singles, 60, (card) => {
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
    for (const each of readings) each.ariaPressed = each.value === (now?.view ?? "consensus");
    advice.hidden = now?.view !== "partition";
    element.dataset.probLink = now?.prob_link ?? "";
    element.dataset.provisional = now?.provisional ?? true;
  }

  page.watch("vocabulary has_lines", () => ((views = new Map()), draw()));
  page.watch("cards", draw);
  return element;
}
