// Holds the page's state, and ties the controls to it.
import { call, newestOnly } from "./api.js";
import { evidence, summary } from "./details.js";
import { element, fill, quiet } from "./dom.js";
import { highlighted, legend, triggersOf } from "./highlight.js";

const TYPING_PAUSE = 250;
const NOTHING = { text: "", points: [], events: [] };
const byId = (id) => document.getElementById(id);
const nextDetection = newestOnly();
const nextExplanation = newestOnly();

let models, examples, model, threshold, typing;
// Lowering a threshold only adds events, so the page asks once, at 0, and the slider filters.
let found = NOTHING;
let chosen = null; // a trigger, and the nodes that explain it

const kept = () => found.events.filter(({ score }) => score >= threshold);

function showError(message) {
  byId("error").textContent = message;
  byId("error").hidden = !message;
}

function showResult() {
  const events = kept();
  const count = `${events.length.toLocaleString("en")} event${events.length === 1 ? "" : "s"}`;
  byId("status").textContent = found.text ? count : "No result";
  byId("threshold-value").textContent = threshold.toFixed(2);
  byId("download").disabled = !found.text;
  fill(byId("result"), highlighted(found.points, triggersOf(events), model));
  fill(byId("legend"), legend(events, model));
  showChosen();
}

function showChosen() {
  const marks = byId("result").querySelectorAll("mark");
  for (const mark of marks) {
    mark.setAttribute("aria-pressed", Number(mark.dataset.start) === chosen?.trigger.start);
  }
  if (chosen) {
    fill(byId("details"), [...summary(chosen.trigger, model, threshold), ...chosen.evidence]);
  } else if (marks.length || !found.text) {
    fill(byId("details"), [quiet("Choose a highlighted trigger to see what lies behind it.")]);
  } else {
    const types = model.types.join(", ");
    fill(byId("details"), [quiet(`A lower threshold finds more. ${model.name} knows: ${types}.`)]);
  }
}

function setFound(result) {
  nextExplanation();
  [found, chosen] = [result, null];
  showResult();
}

async function detect() {
  clearTimeout(typing);
  const signal = nextDetection();
  const text = byId("text").value;
  byId("result").setAttribute("aria-busy", true);
  let [result, problem] = [NOTHING, ""];
  try {
    const reply = await call("detect", { texts: [text], model: model.name, threshold: 0 }, signal);
    result = { text, points: [...text], events: reply.documents[0].events };
  } catch (error) {
    problem = error.message;
  }
  if (signal.aborted) return;
  showError(problem);
  setFound(result);
  byId("result").setAttribute("aria-busy", false);
}

async function choose(mark) {
  const signal = nextExplanation();
  const trigger = triggersOf(found.events).find(({ start }) => start === +mark.dataset.start);
  chosen = { trigger, evidence: [] };
  showChosen();
  const explaining = evidence(found.points, trigger, model, signal);
  const nodes = await explaining.catch((error) => [quiet(error.message)]);
  if (signal.aborted) return;
  chosen.evidence = nodes;
  showChosen();
  const heading = byId("details").querySelector("h2");
  if (heading.getBoundingClientRect().bottom > innerHeight) {
    byId("details").scrollIntoView({ block: "nearest" });
  }
}

/** Those in the model's language. One with a topic comes first only if the model's name has it. */
function examplesFor({ lang, name }) {
  const rank = ({ topic }) => (topic ? (name.includes(topic) ? -1 : 1) : 0);
  return (examples[lang] ?? []).toSorted((a, b) => rank(a) - rank(b));
}

function setText(text) {
  byId("text").value = text;
  detect();
}

function setModel() {
  const text = byId("text").value;
  const previous = model;
  model = models[byId("model").selectedIndex];
  byId("threshold").value = threshold = model.threshold;
  byId("text").lang = byId("result").lang = model.lang;
  const offered = examplesFor(model);
  const buttons = offered.map((example) => {
    const button = element("button", { type: "button", lang: model.lang }, example.title);
    button.addEventListener("click", () => setText(example.text));
    return button;
  });
  fill(byId("examples"), buttons);
  setFound(NOTHING);
  // A text of the user's own stays. So does an example, to compare two models of one language.
  const isExample = Object.values(examples).flat().some((example) => example.text === text);
  const replaced = !text || (isExample && previous?.lang !== model.lang);
  setText(replaced ? (offered[0]?.text ?? "") : text);
}

function download() {
  const line = JSON.stringify({ text: found.text, events: kept() }) + "\n";
  const href = URL.createObjectURL(new Blob([line], { type: "application/jsonl" }));
  element("a", { href, download: "events.jsonl" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function listen() {
  byId("model").addEventListener("change", setModel);
  byId("download").addEventListener("click", download);
  byId("text").addEventListener("input", () => {
    nextDetection();
    clearTimeout(typing);
    byId("result").setAttribute("aria-busy", true);
    typing = setTimeout(detect, TYPING_PAUSE);
  });
  byId("threshold").addEventListener("input", ({ target }) => {
    threshold = target.valueAsNumber;
    showResult();
  });
  byId("result").addEventListener("click", ({ target }) => {
    if (target.closest("mark")) choose(target.closest("mark"));
  });
  byId("result").addEventListener("keydown", (press) => {
    if (press.target.matches("mark") && ["Enter", " "].includes(press.key)) {
      press.preventDefault();
      choose(press.target);
    }
  });
}

try {
  [{ models }, examples] = await Promise.all([call("models"), call("page/examples.json")]);
  fill(byId("model"), models.map(({ name }) => element("option", {}, name)));
  listen();
  setModel();
} catch (error) {
  showError(error.message);
}
