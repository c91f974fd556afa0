// Saves a document as text, and hands it over in pieces so that no message is large.

const PIECE = 1 << 18; // UTF-16 code units

let saved;

function pageHTML(copier) {
  if (!document.documentElement) return '';
  const root = copier.copy(document.documentElement);
  root.setAttribute('data-valet', 'computed');
  return (document.compatMode === 'CSS1Compat' ? '<!doctype html>' : '') + root.outerHTML;
}

// A frame's body, fit to stand in the page around it, or '' if it has no text.
function frameHTML(copier) {
  if (!/html|plain/.test(document.contentType) || !document.body || location.protocol === 'chrome-error:') return '';
  const holder = inert.createElement('div');
  holder.setAttribute('data-valet', 'frame');
  for (const child of childrenOf(copier.copy(document.body))) holder.append(child);
  // These would pass for what the page says of itself.
  for (const note of holder.querySelectorAll('script[type*=json i], meta, link, base, :not(svg) > title')) note.remove();
  for (const name of ['href', 'src', 'data-src']) {
    for (const element of holder.querySelectorAll(`[${name}]`)) {
      const absolute = URL.parse(attributeOf(element, name), document.baseURI);
      if (absolute) setAttribute(element, name, absolute.href);
    }
  }
  return hasText(holder) || copier.frames.length > 0 ? holder.outerHTML : '';
}

// For other types Chromium builds a page of its own around the body.
function otherSource() {
  if (!/xml/.test(document.contentType)) return document.querySelector('pre')?.textContent ?? '';
  const nodes = (document.getElementById('webkit-xml-viewer-source-xml') ?? document).childNodes;
  return Array.from(nodes, (node) => new XMLSerializer().serializeToString(node)).join('\n');
}

function nextPiece() {
  let end = saved.offset + PIECE;
  if (saved.text.codePointAt(end - 1) > 0xffff) end++; // a pair stays together
  const text = saved.text.slice(saved.offset, end);
  saved.offset = end;
  return { text, more: end < saved.text.length };
}

// slot begins the comment that stands where a frame's text belongs. The result holds the first piece.
function snapshot({ slot, isFrame }) {
  const copier = new Copier(slot);
  const isHTML = /html/.test(document.contentType) && document.documentElement !== null;
  let virtualList = false;
  try {
    // Rows may have come since the last scroll.
    if (lastPort) harvest(lastPort);
    virtualList = isHTML && lacksRows();
  } catch {
    // A field of some form hides one of its methods, which must not cost the page its text.
  }
  const text = isFrame ? frameHTML(copier) : isHTML ? pageHTML(copier) : otherSource();
  saved = { text, offset: 0, frames: copier.frames };
  // Unlike location, this is the address that was requested, whatever a script has done to the history since.
  const address = performance.getEntriesByType('navigation')[0]?.name ?? location.href;
  const facts = { type: document.contentType, address, hash: location.hash.slice(0, 2000) };
  return { ...nextPiece(), ...facts, cut: copier.cut, frames: copier.frames.length, virtualList };
}

const frameElement = (index) => saved.frames[index];
