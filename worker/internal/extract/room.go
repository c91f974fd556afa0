package extract

import (
	"context"
	"errors"
	"strings"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker/internal/memory"
)

const (
	// leastWork is the least that a page counts for, so that a flood of tiny ones is also read a few at a time.
	leastWork = 1 << 20
	// replyCopies is how often a reply is in memory while it is published: as text, as JSON and on the wire.
	replyCopies = 3
)

// reserve waits until the call may use so many bytes for its work.
func (s Source) reserve(ctx context.Context, bytes int) error {
	if s.room == nil {
		return nil
	}
	return s.room.Resize(ctx, max(bytes, leastWork))
}

// keepReply waits for room for the page as a reply. Until it has that, the page counts as work.
func keepReply(ctx context.Context, work *memory.Hold, page *shared.Page) error {
	// A part of a string keeps all of that string alive, and these are parts of the document or of its source.
	size := 0
	for _, text := range replyTexts(page) {
		*text = strings.Clone(*text)
		size += len(*text)
	}
	if page.Image != nil {
		size += len(page.Image.Data) * 4 / 3 // in base64
	}
	work.ShrinkTo(size)
	return memory.Keep(ctx, replyCopies*size)
}

func replyTexts(page *shared.Page) []*string {
	m := &page.Metadata
	texts := []*string{
		&page.Content, &page.Title, &m.Title, &m.Author, &m.Date, &m.Language, &m.Description, &m.SiteName,
		&m.CanonicalURL, &m.NextURL, &m.PreviousURL, &m.RefreshURL,
	}
	if p := m.Product; p != nil {
		texts = append(texts, &p.Name, &p.Price, &p.Currency, &p.Availability)
	}
	for i := range page.Outline {
		texts = append(texts, &page.Outline[i].Text)
	}
	for i := range page.Omitted {
		texts = append(texts, &page.Omitted[i].Text, &page.Omitted[i].Selector)
	}
	for i := range page.Links {
		texts = append(texts, &page.Links[i].Text, &page.Links[i].URL)
	}
	return texts
}

// interruption turns the end of a call's time into an answer that is not billed. Other errors pass.
func interruption(err error) error {
	switch {
	case errors.Is(err, memory.ErrNoRoom):
		return shared.Errorf(shared.RateLimited, "%v", memory.ErrNoRoom).After(memory.RetryAfter)
	case errors.Is(err, context.DeadlineExceeded), errors.Is(err, context.Canceled):
		return shared.Errorf(shared.SiteTimeout,
			"the page arrived, but could not be read within the time limit; try a larger timeout_s")
	}
	return err
}
