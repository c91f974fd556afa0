package fetch

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker/internal/egress"
	"github.com/askvalet/valet/worker/internal/extract"
	"github.com/askvalet/valet/worker/internal/extract/sanitize"
)

// maxHeaderChars bounds a header's value in the output.
const maxHeaderChars = 1000

// Output turns the response into a page tool's output. For an error status it
// returns both the output and http_error.
func (r *Response) Output(
	ctx context.Context, extractor *extract.Extractor, request extract.Request,
) (*shared.Page, error) {
	source := extract.Source{
		URL: r.FinalURL.String(), ContentType: r.Header.Get("Content-Type"), Refresh: r.Header.Get("Refresh"),
		Body: r.Body, Cut: r.Cut,
	}
	if r.Status >= http.StatusBadRequest {
		// The caller's selector and offset were meant for the page, not for its error page.
		request = request.Plain()
	}
	out, err := extractor.Extract(ctx, source, request)
	if failure, ok := err.(*shared.Error); ok { //nolint:errorlint // Extract does not wrap its answers
		if r.Status < http.StatusBadRequest {
			return nil, failure.At(source.URL)
		}
		source.Body, source.ContentType = nil, ""
		out, err = extractor.Extract(ctx, source, request)
	}
	if err != nil {
		return nil, err
	}
	out.URL, out.FinalURL, out.Redirects = r.URL.String(), source.URL, r.Redirects
	out.Status, out.FetchedAt = r.Status, r.FetchedAt.UTC().Truncate(time.Millisecond)
	out.Metadata.ContentSignal = headerText(append([]string{r.Signals.ContentSignal}, r.Header["Content-Signal"]...))
	out.Metadata.ContentUsage = headerText(append([]string{r.Signals.ContentUsage}, r.Header["Content-Usage"]...))
	out.Metadata.XRobotsTag = headerText(r.Header["X-Robots-Tag"])
	addLinkHeader(&out.Metadata, r.FinalURL, r.Header)
	if r.Challenged() {
		out.Warnings = extract.Warn(out.Warnings, shared.WarnBotChallenge)
	}
	return out, r.StatusError()
}

// Challenged reports whether the response's header says that it is a bot challenge.
func (r *Response) Challenged() bool { return r.Header.Get("Cf-Mitigated") == "challenge" }

// StatusError returns http_error if the status is 4xx or 5xx, and nil otherwise.
func (r *Response) StatusError() error {
	if r.Status < http.StatusBadRequest {
		return nil
	}
	failure := shared.Errorf(shared.HTTPError, "%s answered %d %s", r.FinalURL.Host, r.Status, http.StatusText(r.Status)).
		At(r.FinalURL.String())
	failure.Status = r.Status
	failure.Retryable = r.Status == http.StatusRequestTimeout || r.Status == http.StatusTooManyRequests ||
		r.Status/100 == 5
	if wait := egress.RetryAfter(r.Header); wait > 0 {
		return failure.After(wait)
	}
	return failure
}

func headerText(values []string) string {
	return sanitize.Line(
		strings.TrimPrefix(strings.Join(slices.Compact(slices.Clone(values)), ", "), ", "), maxHeaderChars,
	)
}
