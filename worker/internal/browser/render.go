package browser

import (
	"context"
	"crypto/rand"
	"strings"
	"time"
)

// snapshot is a document as snapshot.js saves it.
type snapshot struct {
	piece
	Type        string `json:"type"`
	Address     string `json:"address"`
	Hash        string `json:"hash"`
	Cut         bool   `json:"cut"`
	Frames      int    `json:"frames"`
	VirtualList bool   `json:"virtualList"`
	world       world
	// slot begins the comments that mark its frames. It is random, so that a page cannot write one.
	slot string
}

type piece struct {
	Text string `json:"text"`
	More bool   `json:"more"`
}

// Render loads a page. The response's body is its document after its scripts
// ran, in UTF-8. An error that is a *shared.Error is the call's answer.
func (p *Pool) Render(ctx context.Context, r Request) (*Loaded, error) {
	var loaded *Loaded
	var saved snapshot
	var unfinished bool
	limit := r.Visit.Profile().MaxBytes
	err := p.run(ctx, r, func(l *load) (err error) {
		if err := l.navigate(); err != nil {
			return err
		}
		unfinished = r.Scroll && !l.scrollToEnd()
		loaded, err = l.capture(func(doc *document) (err error) {
			if saved = (snapshot{Type: "text/plain"}); !doc.blank {
				saved, err = save(l.ctx, frameRef{l.session, l.frame}, false, limit)
			}
			return err
		})
		if err == nil {
			l.addFrames(&saved, limit)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	loaded.Body, loaded.Cut = []byte(saved.Text[:min(len(saved.Text), limit)]), saved.Cut || len(saved.Text) > limit
	loaded.Header.Set("Content-Type", saved.Type+"; charset=utf-8")
	loaded.Fragment, loaded.VirtualList, loaded.ScrollLimit = saved.Hash, saved.VirtualList, unfinished
	return loaded, nil
}

// save returns a frame's document, of which it reads little more than limit bytes.
func save(ctx context.Context, frame frameRef, inner bool, limit int) (snapshot, error) {
	type options struct {
		Slot    string `json:"slot"`
		IsFrame bool   `json:"isFrame"`
	}
	slot := rand.Text()
	saved, w, err := inspectFrame[snapshot](ctx, frame, "snapshot", options{slot, inner})
	saved.world, saved.slot = w, slot
	pieces := []string{saved.Text}
	for size := len(saved.Text); err == nil && saved.More && size <= limit; size += len(saved.Text) {
		saved.piece, err = evaluate[piece](ctx, w, library+".nextPiece()")
		pieces = append(pieces, saved.Text)
	}
	saved.Text, saved.Cut = strings.Join(pieces, ""), saved.Cut || saved.More
	return saved, err
}

// scrollToEnd scrolls the page, and then each container that scrolls, and reports whether it got to the end of all.
func (l *load) scrollToEnd() bool {
	const stepWait = 500 * time.Millisecond // for the requests of one step, since a long poll never ends
	deadline, _ := l.waiting.Deadline()
	ctx, cancel := context.WithTimeout(l.waiting, min(maxScrolling, time.Until(deadline)*3/4))
	defer cancel()
	settled := false
	for range maxScrollSteps {
		moved, err := inspect[bool](ctx, l, "scrollOn", 0)
		switch {
		case err != nil:
			return false
		case moved:
			step, cancel := context.WithTimeout(ctx, stepWait)
			l.until(step, func() bool { return l.traffic.idle() })
			cancel()
		case settled:
			return true
		default:
			l.settle(afterScroll) // reaching the end may have asked for more
		}
		settled = !moved
	}
	return false
}
