package extract

import (
	"context"
	"errors"
	"strings"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker/internal/extract/document"
	"github.com/askvalet/valet/worker/internal/memory"
)

// replyCopies is how often a reply is in memory while it is published: as text, as JSON and on the wire.
const replyCopies = 3

// keepReply waits for room for the page as a reply. Until it has that, the page counts as work.
func keepReply(page *shared.Page, work *document.Meter) error {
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
	return memory.Keep(work.Context(), replyCopies*size)
}

func replyTexts(page *shared.Page) []*string {
	m := &page.Metadata
	texts := []*string{
		&page.Content, &page.TableHeader, &page.Title,
		&m.Title, &m.Author, &m.Date, &m.Language, &m.Description, &m.SiteName,
		&m.CanonicalURL, &m.LicenseURL, &m.NextURL, &m.PreviousURL, &m.RefreshURL,
	}
	if p := m.Product; p != nil {
		texts = append(texts, &p.Name, &p.Price, &p.Currency, &p.Availability)
		for i := range p.Offers {
			o := &p.Offers[i]
			texts = append(texts, &o.Name, &o.Price, &o.Currency, &o.Availability)
		}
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

// answerTo gives the end of a call's time or room, and a limit that left nothing, their answers, which are not billed.
func answerTo(err error, source Source) error {
	_, limited := errors.AsType[document.Limit](err)
	failure, answered := errors.AsType[*shared.Error](err)
	switch {
	case limited:
		return shared.Errorf(shared.TooLarge, "the file is %s, and %v", spellSize(int64(len(source.Body))), err)
	case answered && failure.Code == shared.UnsupportedContent && source.Cut:
		return shared.Errorf(
			shared.TooLarge,
			"the file is over the limit of %s, and its start alone cannot be read: %s",
			spellSize(int64(len(source.Body))),
			failure.Message,
		)
	case errors.Is(err, memory.ErrNoRoom):
		return shared.Errorf(shared.RateLimited, "%v", memory.ErrNoRoom).After(memory.RetryAfter)
	case errors.Is(err, context.DeadlineExceeded), errors.Is(err, context.Canceled):
		return shared.Errorf(shared.SiteTimeout,
			"the page arrived, but could not be read within the time limit; try a larger timeout_s")
	}
	return err
}
