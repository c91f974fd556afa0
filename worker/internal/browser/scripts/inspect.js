// What Valet asks of a page. This file comes last of those that script.go joins into one function's body.

function isSelector(selector) {
  try {
    document.querySelector(selector);
    return true;
  } catch {
    return false;
  }
}

const matches = (selector) => !select(document, selector).next().done;

return { isSelector, matches, scrollOn, snapshot, nextPiece, frameElement, reveal, measure };
