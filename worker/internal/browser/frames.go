package browser

import (
	"context"
	"fmt"
	"strings"

	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"

	"github.com/askvalet/valet/worker/internal/browser/devtools"
	"github.com/askvalet/valet/worker/internal/egress"
)

// frameReader puts the text of frames into the page around them. A frame that is not read leaves its address.
type frameReader struct {
	*load
	framesLeft, bytesLeft int
}

func (l *load) addFrames(page *snapshot, limit int) {
	ctx, cancel := context.WithTimeout(l.ctx, maxFramesTime)
	defer cancel()
	r := frameReader{l, maxFrames, limit - len(page.Text)}
	r.fill(ctx, page, 1)
}

func (r *frameReader) fill(ctx context.Context, outer *snapshot, depth int) {
	for i := 0; i < outer.Frames && r.framesLeft > 0 && depth <= maxFrameDepth; i++ {
		r.framesLeft--
		frame, err := r.locate(ctx, outer.world, i)
		if err != nil {
			continue
		}
		inner, err := save(ctx, frame, true, r.bytesLeft)
		if err != nil || inner.Text == "" || len(inner.Text) > r.bytesLeft || !r.mayRead(ctx, inner.Address) {
			continue
		}
		r.bytesLeft -= len(inner.Text)
		r.fill(ctx, &inner, depth+1)
		outer.Text = strings.Replace(outer.Text, fmt.Sprintf("<!--%s%d-->", outer.slot, i), inner.Text, 1)
		outer.Cut, outer.VirtualList = outer.Cut || inner.Cut, outer.VirtualList || inner.VirtualList
	}
}

// locate finds the frame that a snapshot lists at an index.
func (r *frameReader) locate(ctx context.Context, w world, index int) (frameRef, error) {
	element, err := devtools.Call(ctx, w.session, runtime.Evaluate,
		runtime.EvaluateParams{Expression: fmt.Sprintf("%s.frameElement(%d)", library, index), ContextID: w.id})
	if err != nil {
		return frameRef{}, err
	}
	described, err := devtools.Call(
		ctx, w.session, dom.DescribeNode, dom.DescribeNodeParams{ObjectID: element.Result.ObjectID},
	)
	if err != nil {
		return frameRef{}, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	frame := frameRef{w.session, described.Node.FrameID}
	if session, remote := r.remoteFrames[frame.id]; remote {
		frame.session = session
	}
	return frame, nil
}

// mayRead is true of a frame that the page wrote itself, and of one whose own site allows it.
func (r *frameReader) mayRead(ctx context.Context, address string) bool {
	if !strings.HasPrefix(address, "http") {
		return true
	}
	u, err := egress.Resolve(nil, address)
	return err == nil && r.Visit.MayRead(ctx, u)
}
