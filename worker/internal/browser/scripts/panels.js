// Finds hidden text that a person can open, where the markup does not say so: by what stands
// beside it and can be clicked. The extractor itself knows the tabs and accordions that are named as such.

const MAX_PANELS = 30;
const LONGEST_LABEL = 200;
const PANEL_TAGS = new Set(['div', 'section', 'article', 'p', 'dd', 'ul', 'ol', 'li', 'tr', 'pre', 'table', 'figure']);
const SAYS_OVERLAY = /modal|popup|popover|dialog|overlay|drawer|dropdown|menu|nav|tooltip|cookie|consent|alert|error/i;
const SITE_FURNITURE = 'nav, footer, dialog, body > header, [role=navigation], [role=dialog], [role=banner]';

const isDisplayed = (element) => getComputedStyle(element).display !== 'none';
const kindOf = (element) => tagOf(element) + '.' + attributeOf(element, 'class').trim().split(/\s+/)[0];

// A link to another page can be clicked too, but opens nothing here.
function isControl(element) {
  const tag = tagOf(element);
  if (tag === 'a') return /^(#(?![/!])|javascript:|$)/.test(attributeOf(element, 'href'));
  if (tag === 'label') return /radio|checkbox/.test(element.control?.type);
  if (tag === 'button') return !element.form || element.type === 'button';
  return element.hasAttribute('onclick') || (getComputedStyle(element).cursor === 'pointer' && !isWithin(element, 'a'));
}

// The outermost controls in an element, itself included.
function controlsIn(element, depth = 0) {
  if (depth > 3 || !hasText(element) || !isDisplayed(element)) return [];
  if (isControl(element)) return textOf(element).length <= LONGEST_LABEL ? [element] : [];
  return elementsOf(element).slice(0, MAX_PANELS + 1).flatMap((child) => controlsIn(child, depth + 1));
}

// The one control that an element consists of, or undefined.
function soleControl(element) {
  if (!element || textOf(element).length > LONGEST_LABEL) return undefined;
  const [control] = controlsIn(element);
  return control && textOf(control).trim() === textOf(element).trim() ? control : undefined;
}

// The controls that come before a set of panels, if there is one for each.
function stripBefore(panels) {
  for (let start = panels[0], up = 0; start && up < 3; start = parentOf(start), up++) {
    const controls = [];
    let before = previousOf(start);
    for (let left = 2 * panels.length; before && left > 0 && controls.length < panels.length; left--) {
      controls.unshift(...controlsIn(before));
      before = previousOf(before);
    }
    if (controls.length > 0) return controls.length === panels.length ? controls : undefined;
  }
  return undefined;
}

// What is known of the siblings of one kind, by their parent. It holds for one copy of the page.
let peerSets = new WeakMap();
const forgetPanels = () => (peerSets = new WeakMap());

function peersOf(element) {
  const parent = parentOf(element);
  if (!parent) return { tabs: new Map() };
  if (!peerSets.has(parent)) {
    const siblings = Array.from(parent.querySelectorAll(':scope > *'));
    peerSets.set(parent, { byKind: Map.groupBy(siblings, kindOf), known: new Map() });
  }
  const { byKind, known } = peerSets.get(parent);
  const kind = kindOf(element);
  if (!known.has(kind)) known.set(kind, describePeers(byKind.get(kind), parent));
  return known.get(kind);
}

function describePeers(peers, parent) {
  const open = peers.filter(isDisplayed);
  const oneOpen = open.length === 1 && peers.length > 1 && peers.length <= MAX_PANELS;
  // Copies of one text for screens of different widths are no tabs.
  const differ = oneOpen && new Set(peers.map((peer) => textOf(peer).trim())).size === peers.length;
  const strip = (differ && stripBefore(peers)) || [];
  const slides = differ && /slide|carousel/i.test(kindOf(peers[0]) + kindOf(parent));
  // The tail of a list waits for the control that follows it.
  const hasTail = open.length > 1 && open.every((peer, i) => peer === peers[i]);
  const after = () => nextOf(peers.at(-1)) ?? nextOf(parent) ?? (parentOf(parent) && nextOf(parentOf(parent)));
  return { tabs: new Map(strip.map((tab, i) => [peers[i], tab])), turnable: slides || (hasTail && soleControl(after())) };
}

function mayBePanel(element, style) {
  if (!PANEL_TAGS.has(tagOf(element)) || isOutOfFlow(style) || isWithin(element, SITE_FURNITURE)) return false;
  const names = attributeOf(element, 'class') + attributeOf(element, 'id') + attributeOf(element, 'role');
  return !SAYS_OVERLAY.test(names) && hasText(element);
}

// Whether a hidden element is an accordion's body, a slide, or the rest of a list.
function isOpenable(element, style) {
  if (!mayBePanel(element, style) || attributeOf(element, 'role') === 'tabpanel') return false;
  const twin = nextOf(element);
  if (twin && textOf(twin).trim() === textOf(element).trim()) return false;
  const { tabs, turnable } = peersOf(element);
  return tabs.size === 0 && Boolean(turnable || soleControl(previousOf(element)));
}

// The panels of the tabs that a hidden element is one of, each with its tab. Often there are none.
const tabsAround = (element, style) => (mayBePanel(element, style) ? peersOf(element).tabs : new Map());
