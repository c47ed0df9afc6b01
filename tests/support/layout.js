/** Finds text and controls that are covered, cut or touching, in a page or in its open sheet, however it is scrolled. */
globalThis.layoutFaults = () => {
  const CONTROLS = "a[href], button, input, select, summary";
  const SLACK = 1;
  const faults = new Set();
  const root = document.querySelector("dialog[open]") ?? document.body;
  const style = (element) => getComputedStyle(element);
  const ancestors = (element) => (element ? [element, ...ancestors(element.parentElement)] : []);
  const isShown = (element) =>
    element.checkVisibility({ visibilityProperty: true }) &&
    ancestors(element).every((e) => style(e).clipPath === "none");
  const nameOf = ({ element, text }) =>
    `${element.id ? `#${element.id}` : element.localName} "${text.trim().slice(0, 30)}"`;

  // The ink of a line, without the leading above and below it.
  const inked = ({ left, right, top, bottom, height }) => ({
    left,
    right,
    top: top + height / 6,
    bottom: bottom - height / 6,
  });
  const items = [];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const [node, range] = [walker.currentNode, new Range()];
    const element = node.parentElement;
    if (!node.data.trim() || element.closest("select, svg") || !isShown(element)) continue;
    range.setStart(node, node.data.search(/\S/));
    range.setEnd(node, node.data.trimEnd().length);
    // Only a word that is too long for any column may be broken.
    for (const { 0: word, index } of node.data.matchAll(/[\p{L}\p{N}]+/gu)) {
      const part = new Range();
      part.setStart(node, index);
      part.setEnd(node, index + word.length);
      const lines = new Set([...part.getClientRects()].map(({ top }) => top));
      if (word.length <= 12 && lines.size > 1) faults.add(`the word "${word}" is cut in two`);
    }
    items.push({ element, text: node.data, boxes: () => [...range.getClientRects()].map(inked) });
  }
  for (const element of root.querySelectorAll(CONTROLS)) {
    // Cards overlap on purpose, and a link in a sentence is its text.
    if (!isShown(element) || element.matches(".card") || style(element).display === "inline") continue;
    const text = element.getAttribute("aria-label") ?? element.textContent;
    items.push({ element, text, control: true, boxes: () => [element.getBoundingClientRect()] });
  }

  const scrolls = (element) =>
    /auto|scroll/.test(style(element).overflowY) && element.scrollHeight > element.clientHeight;
  const middle = (box) => (box.top + box.bottom) / 2;
  const paints = (element) => {
    const { backgroundColor, backgroundImage } = style(element);
    return backgroundColor !== "rgba(0, 0, 0, 0)" || backgroundImage !== "none";
  };
  const belongTogether = (a, b) => a.contains(b) || b.contains(a) || a.closest("label")?.contains(b);

  /** Brings one line into view, as a reader would. */
  function reveal(item, line) {
    for (const pane of ancestors(item.element).filter(scrolls)) {
      pane.scrollTop += middle(item.boxes()[line]) - middle(pane.getBoundingClientRect());
    }
    const box = item.boxes()[line];
    const isLocked = style(document.body).overflowY === "hidden";
    if (!isLocked && (box.top < 0 || box.bottom > innerHeight)) scrollBy(0, middle(box) - innerHeight / 2);
    return item.boxes()[line];
  }

  function isCut(item, box) {
    const screen = { left: 0, top: 0, right: document.documentElement.clientWidth, bottom: innerHeight };
    const clips = ancestors(item.control ? item.element.parentElement : item.element)
      .filter((each) => each !== document.body && root.contains(each) && style(each).overflow !== "visible")
      .map((each) => each.getBoundingClientRect());
    // Text must stay on its own button.
    const own = !item.control && item.element.closest("button:not(.card), .button");
    return [screen, ...clips, ...(own ? [own.getBoundingClientRect()] : [])].some(
      (edge) =>
        Math.max(edge.left - box.left, box.right - edge.right, edge.top - box.top, box.bottom - edge.bottom) > SLACK,
    );
  }

  // A hit test is slow, so it is made only where something that paints lies across a box.
  const painted = [...document.querySelectorAll("body *")].filter(paints);
  const paintedAt = { scroll: "", boxes: [] };
  function mayBeCovered(element, box) {
    const scroll = ancestors(element)
      .map((each) => each.scrollTop)
      .filter(Boolean)
      .join();
    if (scroll !== paintedAt.scroll || !paintedAt.boxes.length) {
      Object.assign(paintedAt, { scroll, boxes: painted.map((each) => each.getBoundingClientRect().toJSON()) });
    }
    const crosses = ({ left, right, top, bottom }) =>
      left <= box.right && right >= box.left && top <= box.bottom && bottom >= box.top;
    return painted.some((each, place) => crosses(paintedAt.boxes[place]) && !belongTogether(each, element));
  }

  function coverOf({ element, control }, box) {
    if (!mayBeCovered(element, box)) return;
    const inset = Math.min(control ? 10 : 2, (box.right - box.left) / 2);
    for (const x of [box.left + inset, (box.left + box.right) / 2, box.right - inset]) {
      for (const y of [box.top + (control ? 6 : 1), middle(box), box.bottom - (control ? 6 : 1)]) {
        const stack = document.elementsFromPoint(x, y);
        const above = stack.slice(
          0,
          Math.max(
            0,
            stack.findIndex((each) => each.contains(element)),
          ),
        );
        const cover = above.find((each) => !belongTogether(each, element) && paints(each));
        if (cover) return cover;
      }
    }
  }

  // Whatever lets taps through must be found all the same.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync("* { pointer-events: auto !important }");
  document.adoptedStyleSheets = [sheet];
  for (const item of items) {
    for (const line of item.boxes().keys()) {
      const box = reveal(item, line);
      if (box.right - box.left < SLACK) continue;
      const cover = coverOf(item, box);
      if (isCut(item, box)) faults.add(`${nameOf(item)} is cut`);
      else if (cover) faults.add(`${nameOf(item)} is covered by ${cover.localName}.${cover.className}`);
    }
  }
  document.adoptedStyleSheets = [];

  // Two things touch if they overlap, or if words of two blocks run into each other.
  const blockOf = (element) => ancestors(element).find((each) => style(each).display !== "inline");
  const placed = items.flatMap((item) => {
    const about = { item, block: blockOf(item.element), pane: ancestors(item.element).find(scrolls) };
    return item.boxes().flatMap((box) => (box.right - box.left < SLACK ? [] : { ...about, box }));
  });
  for (const [place, a] of placed.entries()) {
    for (const b of placed.slice(place + 1)) {
      const across = Math.min(a.box.right, b.box.right) - Math.max(a.box.left, b.box.left);
      const down = Math.min(a.box.bottom, b.box.bottom) - Math.max(a.box.top, b.box.top);
      const isText = !a.item.control && !b.item.control;
      if (down <= SLACK || across <= (isText ? -3 : SLACK) || a.pane !== b.pane) continue;
      const [first, second] = [a.item.element, b.item.element];
      const areCards = first.closest(".card") && second.closest(".card");
      if (isText ? a.block === b.block || areCards : belongTogether(first, second) || belongTogether(second, first))
        continue;
      faults.add(`${nameOf(a.item)} touches ${nameOf(b.item)}`);
    }
  }

  for (const each of [document.documentElement, ...root.querySelectorAll("*"), root]) {
    const mayScroll = each === document.documentElement || /auto|scroll/.test(style(each).overflowX);
    if (mayScroll && each.scrollWidth > each.clientWidth + SLACK && !each.matches("input")) {
      faults.add(`${each.localName}.${each.className} scrolls sideways`);
    }
  }
  for (const each of [document.documentElement, root, ...root.querySelectorAll("*")].filter((e) => e.scrollTop))
    each.scrollTop = 0;
  return [...faults];
};
