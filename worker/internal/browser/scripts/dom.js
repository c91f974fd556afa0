// Reads the tree as it is displayed, shadow trees included.

// A form's fields hide its properties of the same name, so those are read from the prototype.
const getter = (type, name) => {
  const { get } = Object.getOwnPropertyDescriptor(type.prototype, name);
  return (node) => get.call(node);
};
const firstChildOf = getter(Node, 'firstChild');
const nextSiblingOf = getter(Node, 'nextSibling');
const parentOf = getter(Node, 'parentElement');
const textOf = getter(Node, 'textContent');
const tagOf = getter(Element, 'localName');
const shadowOf = getter(Element, 'shadowRoot');
const firstElementOf = getter(Element, 'firstElementChild');
const previousOf = getter(Element, 'previousElementSibling');
const nextOf = getter(Element, 'nextElementSibling');
const attributeOf = (element, name) => Element.prototype.getAttribute.call(element, name) ?? '';
const boxOf = (element) => Element.prototype.getBoundingClientRect.call(element);
const isWithin = (element, selector) => Element.prototype.closest.call(element, selector) !== null;
const isElement = (node) => node instanceof Element;

// The children that are displayed: a host's shadow tree, and what a slot was given.
function childrenOf(element) {
  const children = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  if (children.length > 0) return children;
  for (let node = firstChildOf(shadowOf(element) ?? element); node; node = nextSiblingOf(node)) children.push(node);
  return children;
}

const elementsOf = (element) => childrenOf(element).filter(isElement);
const hasText = (node) => /\S/.test(textOf(node));
const hasOwnText = (element) => childrenOf(element).some((node) => node instanceof Text && hasText(node));

// The element that this one is displayed in, or null.
const outerOf = (element) => element.assignedSlot ?? parentOf(element) ?? element.parentNode?.host ?? null;

function* select(root, selector) {
  yield* root.querySelectorAll(selector);
  for (const element of root.querySelectorAll('*')) {
    if (shadowOf(element)) yield* select(shadowOf(element), selector);
  }
}

function isVisible(element) {
  const { width, height } = boxOf(element);
  return width > 0 && height > 0 && element.checkVisibility({ visibilityProperty: true });
}

const isOutOfFlow = ({ position }) => position === 'absolute' || position === 'fixed';
const nextFrame = () => new Promise((done) => requestAnimationFrame(done));

// What a scroll sets off is seen by the page in one frame, and drawn in the next.
async function scrollPort(port, top) {
  port.scrollTo({ top, behavior: 'instant' });
  await nextFrame();
  await nextFrame();
}
