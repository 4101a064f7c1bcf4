/** Strings among the children become text nodes, so nothing is ever parsed as markup. */
export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    // The content security policy forbids style attributes, but not this.
    if (name.startsWith("--")) node.style.setProperty(name, value);
    else node.setAttribute(name, value);
  }
  fill(node, children.flat());
  return node;
}

/** One by one: a long text has more children than a call can take as arguments. */
export function fill(node, children) {
  const fragment = document.createDocumentFragment();
  for (const child of children) fragment.append(child);
  node.replaceChildren(fragment);
}

export const quiet = (text) => element("p", { class: "quiet" }, text);
