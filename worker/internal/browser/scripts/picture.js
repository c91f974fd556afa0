// Readies a page for a screenshot, and measures it. Lengths are CSS pixels.

const MAX_REVEAL_STEPS = 100;

let revealedTo = 0;
let unfolded = false;

const pageHeight = () => Math.max(innerHeight, pagePort()?.scrollHeight ?? 0);
const force = (element, name, value) => element.style.setProperty(name, value, 'important');

function firstVisible(selector) {
  for (const element of select(document, selector)) {
    if (isVisible(element)) return element;
  }
  return undefined;
}

// The container that scrolls in place of the page, as an application's main pane does, or undefined.
function mainContainer() {
  if (!document.documentElement || rangeOf(pagePort()) > innerHeight / 2) return undefined;
  return containers().find((port) => port.clientHeight >= 0.4 * innerHeight && port.clientWidth >= 0.4 * innerWidth);
}

// Makes a container as tall as its content, and all around it taller by as much, so that the page scrolls instead.
function unfold(container) {
  const range = rangeOf(container);
  const around = [];
  for (let element = container; element; element = outerOf(element)) {
    const { height, position } = getComputedStyle(element);
    around.push({ element, position, height: parseFloat(height) });
  }
  for (const { element, position, height } of around) {
    force(element, 'transition', 'none');
    if (height > 0) force(element, 'min-height', `${height + range}px`);
    if (position === 'fixed') force(element, 'position', 'absolute');
    if (element === document.body || element === document.documentElement) force(element, 'overflow', 'visible');
  }
  container.scrollTo({ top: 0, behavior: 'instant' });
  unfolded = true;
}

// The container that hides part of what is to be captured, or undefined.
function foldedAround(selector) {
  if (!selector) return unfolded ? undefined : mainContainer();
  const element = firstVisible(selector);
  for (let outer = element && outerOf(element); outer; outer = outerOf(outer)) {
    if (scrollsItself(outer)) return boxOf(element).height > outer.clientHeight ? outer : undefined;
  }
  return undefined;
}

// A bar that follows the scroll would cover the top of every piece but the first.
function stillBars() {
  for (const element of select(document, '*')) {
    const { position } = getComputedStyle(element);
    if (position === 'sticky') {
      force(element, 'position', 'relative');
      force(element, 'inset', 'auto');
    } else if (position === 'fixed' && areaOf(element) < (innerWidth * innerHeight) / 2) {
      force(element, 'transition', 'none');
      force(element, 'opacity', '0');
    }
  }
}

// Scrolls through the subject as far as end, so that what is lazy loads, and then to where it is captured from.
// It returns the page's height before anything that it set off has come.
async function reveal({ selector, fullPage, scrollY: begin, end }) {
  const folded = foldedAround(selector);
  if (folded) unfold(folded);
  const port = pagePort();
  const subject = selector ? firstVisible(selector) : undefined;
  const height = () => (selector ? (subject ? boxOf(subject).height : 0) : pageHeight());
  const top = subject ? boxOf(subject).top + scrollY : 0;
  const before = height();
  // What loads above a piece moves it, so every piece is reached from the top.
  const stride = Math.max(innerHeight, 200, Math.min(end, before) / MAX_REVEAL_STEPS);
  for (let y = revealedTo; y < Math.min(height(), end); y += stride) {
    revealedTo = y;
    await scrollPort(port, top + y);
  }
  const inViewport = !selector && !fullPage;
  port.scrollTo({ top: inViewport ? begin : 0, behavior: 'instant' });
  // In the middle, an element is clear of fixed headers and footers.
  subject?.scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' });
  return before;
}

function measure({ selector, fullPage, scrollY: begin }) {
  // These would show if the page's scripts had to be stopped.
  for (const fallback of document.querySelectorAll('noscript')) fallback.remove();
  const inViewport = !selector && !fullPage;
  if (inViewport && begin > 0) {
    stillBars();
    scrollTo({ top: begin, behavior: 'instant' });
  }
  // A clip starts at the page's left edge, which on a right-to-left page is at a negative scrollX.
  const left = scrollX;
  scrollTo({ left: -1e9, behavior: 'instant' });
  const viewX = left - scrollX;
  scrollTo({ left, behavior: 'instant' });
  const box = selector ? firstVisible(selector)?.getBoundingClientRect() : undefined;
  const folded = unfolded ? undefined : mainContainer();
  return {
    title: document.title.slice(0, 2000),
    hash: location.hash.slice(0, 2000),
    viewX,
    viewY: scrollY,
    element: box && { x: box.x + viewX, y: box.y + scrollY, width: box.width, height: box.height },
    width: innerWidth,
    height: pageHeight(),
    fold: folded && { range: rangeOf(folded), scrolled: folded.scrollTop, bottom: boxOf(folded).bottom + scrollY },
    virtualList: (fullPage || unfolded) && virtualListIn(pagePort()) !== undefined,
  };
}
