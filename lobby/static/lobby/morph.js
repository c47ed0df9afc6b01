/** Bringing markup up to date in place, so that what has not changed keeps its focus, and a tap that is under way. */

/** @param {Element} element @param {string} markup from the site's own templates */
export function morph(element, markup) {
  const focused = document.activeElement;
  const template = document.createElement("template");
  template.innerHTML = markup;
  match(element, template.content);
  if (focused && focused !== document.activeElement) {
    const successor = focused.isConnected ? focused : document.getElementById(focused.id);
    if (successor instanceof HTMLElement) successor.focus({ preventScroll: true });
  }
}

/** An element marked `data-part` is filled by a call of its own. @param {Element} parent @param {ParentNode} model */
function match(parent, model) {
  // Spaces are made anew, or elements would be moved round them.
  for (const node of [...parent.childNodes]) if (node instanceof Text && !node.data.trim()) node.remove();
  const spare = [...parent.childNodes].map((node) => ({ node, shell: node.cloneNode() }));
  const wanted = [...model.childNodes].map((fresh) => {
    const shell = fresh.cloneNode();
    const place = spare.findIndex((each) => each.shell.isEqualNode(shell));
    if (place < 0) return fresh;
    const [{ node }] = spare.splice(place, 1);
    if (node instanceof Element && fresh instanceof Element && !node.hasAttribute("data-part")) match(node, fresh);
    return node;
  });
  for (const { node } of spare) node.remove();
  for (const [place, node] of wanted.entries()) {
    if (parent.childNodes[place] !== node) parent.insertBefore(node, parent.childNodes[place] ?? null);
  }
}
