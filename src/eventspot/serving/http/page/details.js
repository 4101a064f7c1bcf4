// The panel about one trigger: its types, and the lattice's words and senses over it.
import { call } from "./api.js";
import { element, quiet } from "./dom.js";
import { hueOf, tag } from "./highlight.js";

const REACH = 5000; // code points sent on each side, far more than a model reads at once
const ROUNDING = 0.001;
const CONTEXT = 3;
const FAINTEST = 0.01;

function bar(share, hue) {
  const attributes = { class: "bar", "--share": share, "--hue": hue };
  return [element("span", attributes), element("span", { class: "figure" }, share.toFixed(2))];
}

export function summary({ start, end, text, events }, model, threshold) {
  const rows = events
    .filter(({ score }, rank) => rank === 0 || score >= Math.min(FAINTEST, threshold))
    .map(({ type, score }) => {
      const name = element("span", {}, tag(model, type));
      if (score < threshold) name.append(element("small", {}, " under the threshold"));
      return element("li", {}, name, bar(score, hueOf(model, type)));
    });
  const word = element("bdi", { lang: model.lang }, text);
  return [
    element("h2", {}, word, element("small", {}, ` characters ${start}–${end}`)),
    element("ul", { class: "bars" }, rows),
  ];
}

export async function evidence(points, trigger, model, signal) {
  if (!model.explains) {
    return [
      quiet(
        `${model.name} has no lattice to show. A score is the probability that exactly this ` +
          "span has this type. For words and senses, serve a tlnn model on the CPU.",
      ),
    ];
  }
  const offset = Math.max(trigger.start - REACH, 0);
  const near = points.slice(offset, trigger.end + REACH);
  const threshold = Math.max(trigger.events[0].score - ROUNDING, 0);
  const request = { text: near.join(""), model: model.name, threshold };
  const { triggers } = await call("explain", request, signal);
  const found = triggers.find(({ start }) => start === trigger.start - offset);
  if (!found?.words.length) return [quiet("No word of the lexicon lies over this trigger.")];
  const hue = hueOf(model, trigger.events[0].type);
  return [
    element("h3", {}, "Lattice"),
    quiet("The lexicon's words here, and each one's share of the memory cell where it ends."),
    lattice(near, found, hue, model.lang),
    element("h3", {}, "Senses"),
    found.words.map((word) => senses(word, hue, model.lang)),
  ].flat();
}

/** A grid with a column between each two edges of a word, and a word under the columns it spans. */
function lattice(points, trigger, hue, lang) {
  const inner = [trigger, ...trigger.words].flatMap(({ start, end }) => [start, end]);
  const first = Math.max(Math.min(...inner) - CONTEXT, 0);
  const last = Math.min(Math.max(...inner) + CONTEXT, points.length);
  const edges = [...new Set([first, ...inner, last])].sort((a, b) => a - b);
  const columns = (start, end) => `${edges.indexOf(start) + 1} / ${edges.indexOf(end) + 1}`;
  const cells = edges.slice(1).map((end, n) => {
    const start = edges[n];
    const kind = start >= trigger.start && end <= trigger.end ? "cell own" : "cell";
    const text = points.slice(start, end).join("");
    return element("span", { class: kind, "--columns": columns(start, end) }, text);
  });
  const words = trigger.words.map(({ start, end, text, weight }) => {
    const share = `${Math.round(100 * weight)}%`;
    const attributes = { class: "edge", title: text, "--columns": columns(start, end) };
    return element("span", attributes, share);
  });
  return element("div", { class: "lattice", lang, "--hue": hue }, cells, words);
}

function senses(word, hue, lang) {
  const rows = word.senses.map(({ sememes, weight }) =>
    element("li", {}, element("span", {}, sememes.join(" · ") || "no sememes"), bar(weight, hue)),
  );
  const list = element("ul", { class: "bars" }, rows);
  return element("div", { class: "word", lang }, element("h4", {}, word.text), list);
}
