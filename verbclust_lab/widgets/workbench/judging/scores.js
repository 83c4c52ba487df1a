import { fill, h } from "../../base/dom.js";
import { count, empty, fixed, plural } from "../../base/format.js";
import { goldBreakdown } from "./breakdown.js";

const MEASURES = {
  clusters: ["|K|", "Clusters, singletons included"],
  ami: ["AMI", "Adjusted mutual information: 0 is chance, and many clusters earn nothing"],
  v_measure: ["V-measure", "Rewards many clusters, so read it beside |K| and AMI"],
  f: ["F", "Sun and Korhonen’s mean of purity and class accuracy"],
  f_any: ["F, any class", "The same, crediting any of a verb’s classes"],
  homogeneity: ["homogeneity", "Each cluster holds one class"],
  completeness: ["completeness", "Each class lies in one cluster"],
  v_beta: ["V-beta", "V-measure, weighted by clusters over classes"],
  vi: ["VI, bits", "Variation of information: lower is better"],
  rand: ["Rand", "Share of pairs on which clusters and classes agree"],
  constrained_rand: ["constrained Rand", "The same, over the pairs that the links leave open"],
};

export default function scoresPanel(page) {
  const element = h(".vc-scores");
  page.watch("scores", (now) => {
    if (!now) return fill(element, empty("Scores follow when the draws are complete, or on Pause."));
    const order = Object.keys(MEASURES);
    const scores = now.scores.toSorted(([a], [b]) => order.indexOf(a) - order.indexOf(b));
    fill(element,
      h("p.vc-muted", now.gold
        ? `Scores of the ${now.view} as shown, over ${count(now.scored)} of the ${plural(now.gold, "verb")} with a gold class. `
          + "“draws” is the paper’s figure: the mean over the draws, for all those verbs."
        : "The other measures need gold classes, which this data does not have."),
      h(".vc-tiles", scores.map(([name, value, before, mean]) => {
        const [label, title] = MEASURES[name] ?? [name];
        const digits = name === "clusters" ? 0 : 3;
        return h("div", { title }, h(".vc-muted.vc-clip", label), h("b", fixed(value, digits)),
          before !== null && h("small.vc-muted", ` was ${fixed(before, digits)}`),
          mean !== null && h(".vc-muted.vc-clip", `draws ${fixed(mean, digits || 1)}`));
      })));
  });
  return h(".vc-scoring", element, page.has("thresholds") && goldBreakdown(page));
}
