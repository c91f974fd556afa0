// Scrolls a page to its end, and keeps the rows that its virtual lists drop on the way.

const RECENT_ROWS = 500; // a row in view can only replace one of the latest

// By port: its virtual list, and a copy of each row that was seen, with the row's place in the port.
const harvests = new Map();
// By port: the height that it had when it would go no further.
const endings = new Map();
let lastPort;

function harvest(port) {
  const kept = harvests.get(port) ?? { rows: [] };
  if (!kept.list?.isConnected) kept.list = virtualListIn(port);
  if (!kept.list) return;
  harvests.set(port, kept);
  const origin = originOf(port);
  let recent = kept.rows.splice(-RECENT_ROWS);
  for (const element of elementsOf(kept.list)) {
    const box = boxOf(element);
    const row = { top: box.top - origin, bottom: box.bottom - origin, left: box.left, text: textOf(element) };
    if (box.height === 0 || row.bottom < 0 || !(hasText(element) || element.querySelector('img'))) continue;
    // A heading that sticks is seen at every place.
    if (/sticky|fixed/.test(getComputedStyle(element).position) && kept.stuck === row.text) continue;
    if (/sticky|fixed/.test(getComputedStyle(element).position)) kept.stuck = row.text;
    // Lists reuse their elements, so a row is known by its place.
    const middle = (other) => (other.top + other.bottom) / 2;
    const isSame = (other) => Math.abs(other.left - row.left) < 2 && middle(other) > row.top && middle(other) < row.bottom;
    // A row that has been measured since may have moved.
    const hasMoved = (other) => other.element === element && other.text === row.text && kept.height !== port.scrollHeight;
    const earlier = recent.find((other) => isSame(other) && other.text === row.text);
    recent = recent.filter((other) => !isSame(other) && !hasMoved(other));
    recent.push({ ...row, element, copy: earlier?.copy ?? new Copier().copy(element) });
  }
  kept.rows.push(...recent.sort((a, b) => a.top - b.top || a.left - b.left));
  kept.height = port.scrollHeight;
}

// The copies of all rows of a list that was scrolled through, or undefined for any other element.
function harvestedRows(list) {
  for (const kept of harvests.values()) {
    if (kept.list === list) return kept.rows.map((row) => row.copy);
  }
  return undefined;
}

// Whether some virtual list has rows that are neither in the page nor harvested.
function lacksRows() {
  return [pagePort(), ...containers()].some((port) => {
    const { list, rows = [] } = harvests.get(port) ?? {};
    const skips = (row, i) => i > 0 && row.top - rows[i - 1].bottom > Math.max(40, 0.9 * (row.bottom - row.top));
    const origin = originOf(port);
    const known = rows.map((row) => ({ top: origin + row.top, bottom: origin + row.bottom, list }));
    return (list && !list.isConnected) || rows.some(skips) || virtualListIn(port, known) !== undefined;
  });
}

// The page comes first, because bringing a container into view moves the page.
function nextPort() {
  const goesOn = (port) => port.isConnected && endings.get(port) !== port.scrollHeight;
  if (goesOn(pagePort())) return pagePort();
  return lastPort && goesOn(lastPort) ? lastPort : containers().find(goesOn);
}

// Scrolls on by most of a screen, and reports whether anything was left to scroll.
async function scrollOn() {
  if (lastPort) harvest(lastPort);
  for (let port = nextPort(); port; port = nextPort()) {
    if (port !== lastPort && port !== pagePort()) port.scrollIntoView({ block: 'nearest', behavior: 'instant' });
    lastPort = port;
    if (!endings.has(port)) {
      endings.set(port, 0);
      if (port.scrollTop !== 0) await scrollPort(port, 0);
    }
    harvest(port);
    const [from, height] = [port.scrollTop, port.scrollHeight];
    if (from < rangeOf(port) - 1) await scrollPort(port, from + 0.9 * Math.min(port.clientHeight, innerHeight));
    if (port.scrollTop > from || port.scrollHeight !== height) return true;
    endings.set(port, height);
  }
  return false;
}
