// Finds what scrolls, and virtual lists: those that keep room for all of their rows but hold only the ones in view.
// A port is an element whose content scrolls. The page's own is its scrolling element.

const LEAST_PORT = 100; // pixels of height, and of range
const LEAST_HOLLOW = 600; // pixels with nothing in them
const LEAST_ROWS = 3;
const PICTURES = new Set(['img', 'svg', 'canvas', 'video', 'iframe', 'object', 'embed', 'textarea']);
const SIZED_BY_SCRIPT = /(height|padding|margin|top|transform|translate)[^;]*(\d{3}(\.\d+)?px|e\+)/;

const pagePort = () => document.scrollingElement ?? document.documentElement;
const rangeOf = (port) => port.scrollHeight - port.clientHeight;
// Where the top of a port's content is, from the viewport's top.
const originOf = (port) => (port === pagePort() ? 0 : boxOf(port).top) - port.scrollTop;
const areaOf = (port) => Math.min(port.clientWidth, innerWidth) * Math.min(port.clientHeight, innerHeight);

function scrollsItself(element) {
  if (element === pagePort() || rangeOf(element) < LEAST_PORT) return false;
  // The body's overflow is the page's, unless the root has one of its own.
  if (element === document.body && getComputedStyle(document.documentElement).overflowY === 'visible') return false;
  return /auto|scroll/.test(getComputedStyle(element).overflowY);
}

const isLaidOut = (element) => element.checkVisibility() || getComputedStyle(element).display === 'contents';

// The ports within the page, largest first.
function containers() {
  const found = [];
  const work = [document.documentElement];
  for (const parent of work) {
    for (const element of elementsOf(parent)) {
      const { height } = boxOf(element);
      if (height > 0 ? height < LEAST_PORT : !isLaidOut(element)) continue;
      if (height > 0 && scrollsItself(element)) found.push(element);
      work.push(element);
    }
  }
  return found.sort((a, b) => areaOf(b) - areaOf(a));
}

// The stretches of a port that have something in them, from the viewport's top.
function filledStretches(port) {
  const filled = [];
  const work = [port];
  for (const parent of work) {
    for (const element of elementsOf(parent)) {
      const { top, bottom, height } = boxOf(element);
      const picture = PICTURES.has(tagOf(element));
      if (height === 0) {
        if (isLaidOut(element)) work.push(element);
      } else if (height < LEAST_HOLLOW) {
        if (picture || firstChildOf(element) || shadowOf(element)) filled.push({ top, bottom, element });
      } else if (picture || hasOwnText(element) || scrollsItself(element)) {
        filled.push({ top, bottom, element });
      } else {
        work.push(element);
      }
    }
  }
  return filled;
}

// The list that an element at the edge of a hollow belongs to, if a script places its rows. end is 0 or -1.
function listAt(edge, end) {
  const candidates = [edge];
  for (let outer = outerOf(edge), i = 0; outer && i < 4; outer = outerOf(outer), i++) candidates.push(outer);
  for (let inner = edge, i = 0; i < 4 && (inner = elementsOf(inner).filter(hasText).at(end)); i++) candidates.push(inner);
  const sized = (element) => element && SIZED_BY_SCRIPT.test(attributeOf(element, 'style'));
  const placed = (element) => sized(element) || getComputedStyle(element).position === 'absolute';
  const row = candidates.find((candidate) => {
    const list = outerOf(candidate);
    if (!list || list === document.body || list === document.documentElement) return false;
    const rows = elementsOf(list);
    if (rows.filter((other) => tagOf(other) === tagOf(candidate) && hasText(other)).length < LEAST_ROWS) return false;
    const outer = outerOf(list);
    const spacers = [rows[0], rows.at(-1), previousOf(list), nextOf(list), outer, previousOf(outer), nextOf(outer)];
    return placed(candidate) || placed(list) || spacers.some(sized);
  });
  return row && outerOf(row);
}

// A port's virtual list, or undefined. known holds stretches whose rows have been seen already.
function virtualListIn(port, known = []) {
  if (rangeOf(port) < LEAST_HOLLOW / 2) return undefined;
  const filled = filledStretches(port).concat(known).sort((a, b) => a.top - b.top);
  const origin = Math.min(originOf(port), filled[0]?.top ?? 0);
  let above = { bottom: origin };
  for (const below of [...filled, { top: origin + port.scrollHeight }]) {
    if (below.top - above.bottom >= LEAST_HOLLOW) {
      const list = above.list ?? (above.element && listAt(above.element, -1));
      const found = list ?? below.list ?? (below.element && listAt(below.element, 0));
      if (found) return found;
    }
    if (below.bottom > above.bottom) above = below;
  }
  return undefined;
}
