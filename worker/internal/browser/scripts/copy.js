// Copies the page as it is displayed, with marks, into a document that loads nothing and runs nothing.

const MAX_DEPTH = 400; // deeper elements become siblings, as in a parser
const MAX_MARKED = 100_000; // elements; the rest are copied as their markup has them
const MAX_ELEMENTS = 300_000;
const LEAST_FRAME = 40; // pixels a side; smaller frames are counters and buttons

// What is inside these is not laid out as text is.
const UNMARKED = new Set(['head', 'svg', 'math', 'template', 'script', 'video', 'audio', 'picture', 'br']);
// A parser would drop what stands in a frameset, and never leave a plaintext.
const RENAMED = new Map([['frameset', 'div'], ['frame', 'iframe'], ['plaintext', 'pre']]);

const inert = document.implementation.createHTMLDocument();
const append = (parent, child) => Node.prototype.appendChild.call(parent, child);
const setAttribute = (element, name, value) => Element.prototype.setAttribute.call(element, name, value);

// Code can be most of a page's bytes. Data such as JSON-LD, and formulas, stay.
function isDead(element, tag) {
  if (tag === 'script') return !/json|math/i.test(attributeOf(element, 'type'));
  return tag === 'style' || tag === 'noscript' || tag === 'noframes';
}

// A drawing's parts get no marks, since they are many. This finds those with text that a style hides.
function isUndrawnLabel(element) {
  const holdsText = childrenOf(element).some((child) => child.nodeType === Node.TEXT_NODE && child.data.trim());
  const drawing = holdsText && Element.prototype.closest.call(element, 'svg');
  const shows = (part) => Element.prototype.checkVisibility.call(part, { visibilityProperty: true, opacityProperty: true });
  // In a closed tab nothing shows, and all can be reached.
  return drawing && !shows(element) && shows(outerOf(drawing) ?? drawing);
}

class Copier {
  elements = 0;
  // frames holds the frames that show. Each is followed in the copy by a comment of slot and its index.
  frames = [];
  copies = new Map();
  tabs = new Map();
  generated = new Generated();

  constructor(slot) {
    this.slot = slot;
    forgetPanels();
  }

  get cut() {
    return this.elements > MAX_ELEMENTS;
  }

  copy(element) {
    const holder = inert.createDocumentFragment();
    this.add(element, holder, getComputedStyle(outerOf(element) ?? element), 0);
    this.labelTabs();
    this.generated.write();
    return holder.firstChild ?? holder;
  }

  // outer is the computed style of the element around this one, or null where nothing is marked.
  add(element, parent, outer, depth) {
    const tag = tagOf(element);
    if (isDead(element, tag) || ++this.elements > MAX_ELEMENTS) return;
    const copy = append(parent, shallowCopy(element, tag));
    const marks = outer && !UNMARKED.has(tag) && this.elements <= MAX_MARKED;
    const style = marks ? this.mark(element, tag, copy, outer) : null;
    if (!outer && isUndrawnLabel(element)) setAttribute(copy, 'data-valet', 'hidden');
    if (style) this.generated.open(element, tag, copy, style, depth);
    if (this.slot && (tag === 'iframe' || tag === 'frame')) this.noteFrame(element, parent);
    const rows = harvestedRows(element);
    if (rows) {
      for (const row of rows) append(copy, inert.importNode(row, true));
    } else if (element instanceof HTMLTextAreaElement) {
      copy.textContent = element.value; // a script may have filled it in
    } else if (tag === 'template') {
      copy.content.append(inert.importNode(element.content, true));
    } else if (depth < MAX_DEPTH) {
      for (const child of childrenOf(element)) {
        if (isElement(child)) this.add(child, copy, style, depth + 1);
        else if (!this.cut) append(copy, inert.importNode(child, false));
      }
    } else {
      this.addFlat(element, copy);
    }
    if (style) this.generated.close(element, tag, copy, depth);
  }

  addFlat(element, copy) {
    for (const work = childrenOf(element).reverse(); work.length > 0 && !this.cut; ) {
      const node = work.pop();
      if (!isElement(node)) {
        append(copy, inert.importNode(node, false));
      } else if (!isDead(node, tagOf(node))) {
        this.elements++;
        append(copy, shallowCopy(node, tagOf(node)));
        for (const child of childrenOf(node).reverse()) work.push(child);
      }
    }
  }

  // Returns the element's computed style, or null if what is inside it needs no marks.
  mark(element, tag, copy, outer) {
    const style = getComputedStyle(element);
    this.copies.set(element, copy);
    const font = fontOf(style, tag === 'body' ? {} : outer);
    if (font) setAttribute(copy, 'data-valet-font', font);
    if (tag === 'html' || tag === 'body') return style;
    try {
      const marks = marksOf(element, tag, style, outer);
      if (marks.length > 0) setAttribute(copy, 'data-valet', marks.join(' '));
      if (tag === 'select') return null; // its options are not laid out until it opens
      if (marks[0] !== 'hidden') return style;
      for (const [panel, tab] of tabsAround(element, style)) this.tabs.set(panel, tab);
      // Styles are slow to compute where nothing is displayed, and no closed menu is content.
      return isWithin(element, SITE_FURNITURE) ? null : style;
    } catch {
      return style; // a field of this form hides one of its methods
    }
  }

  // Ties each panel to its tab as accessible markup would, so that the extractor writes it under its label.
  labelTabs() {
    let count = 0;
    for (const [panel, tab] of this.tabs) {
      const [panelCopy, tabCopy] = [this.copies.get(panel), this.copies.get(tab)];
      if (!panelCopy || !tabCopy) continue;
      if (!tabCopy.id) tabCopy.id = `valet-tab-${++count}`;
      tabCopy.setAttribute('role', 'tab');
      panelCopy.setAttribute('aria-labelledby', tabCopy.id);
      panelCopy.setAttribute('data-valet', 'closed');
    }
  }

  noteFrame(element, parent) {
    const { width, height } = boxOf(element);
    const seen = element.checkVisibility({ visibilityProperty: true });
    if (!seen || width < LEAST_FRAME || height < LEAST_FRAME) return;
    append(parent, inert.createComment(`${this.slot}${this.frames.length}`));
    this.frames.push(element);
  }
}

function shallowCopy(element, tag) {
  if (RENAMED.has(tag)) {
    const renamed = inert.createElement(RENAMED.get(tag));
    for (const name of ['src', 'title']) if (element.hasAttribute(name)) renamed.setAttribute(name, attributeOf(element, name));
    return renamed;
  }
  const copy = inert.importNode(element, false);
  for (const name of Element.prototype.getAttributeNames.call(copy)) {
    if (name.startsWith('data-valet')) Element.prototype.removeAttribute.call(copy, name);
  }
  // What a script ticks, chooses or fills in does not show in the markup.
  if (element instanceof HTMLInputElement) {
    copy.toggleAttribute('checked', element.checked);
    if (element.type !== 'password' && element.value) copy.setAttribute('value', element.value);
  } else if (element instanceof HTMLOptionElement) {
    copy.toggleAttribute('selected', element.selected && (element.index > 0 || element.defaultSelected));
  }
  return copy;
}
