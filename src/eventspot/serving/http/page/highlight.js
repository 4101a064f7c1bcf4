// Offsets count code points and JavaScript's strings do not, so a text here is an array of them.
import { element } from "./dom.js";

const GOLDEN_ANGLE = 137.5; // keeps neighbouring types far apart in hue

export const hueOf = (model, type) => (215 + GOLDEN_ANGLE * model.types.indexOf(type)) % 360;
export const tag = (model, type, ...more) =>
  element("span", { class: "tag", "--hue": hueOf(model, type) }, element("bdi", {}, type), ...more);

/** Events on one span make one trigger, with its likeliest type first. Spans never overlap. */
export function triggersOf(events) {
  const triggers = new Map();
  for (const event of events) {
    const { start, end, text } = event;
    if (!triggers.has(start)) triggers.set(start, { start, end, text, events: [] });
    triggers.get(start).events.push(event);
  }
  for (const trigger of triggers.values()) trigger.events.sort((a, b) => b.score - a.score);
  return [...triggers.values()];
}

export function highlighted(points, triggers, model) {
  const nodes = [];
  let at = 0;
  for (const { start, end, text, events } of triggers) {
    const described = events.map(({ type, score }) => `${type} ${score.toFixed(2)}`).join(", ");
    const attributes = {
      role: "button",
      tabindex: 0,
      title: described,
      "aria-label": `${text}: ${described}`,
      "data-start": start,
      "--hue": hueOf(model, events[0].type),
    };
    const tags = events.map(({ type }) => tag(model, type));
    nodes.push(points.slice(at, start).join(""), element("mark", attributes, text, tags));
    at = end;
  }
  return [...nodes, points.slice(at).join("")];
}

export function legend(events, model) {
  const counts = new Map();
  for (const { type } of events) counts.set(type, (counts.get(type) ?? 0) + 1);
  return [...counts]
    .sort((a, b) => b[1] - a[1])
    .map(([type, count]) => element("li", {}, tag(model, type, ` × ${count}`)));
}
