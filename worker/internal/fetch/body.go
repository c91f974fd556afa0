package fetch

import (
	"context"
	"errors"
	"net/http"
	"net/url"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker/internal/egress"
	"github.com/askvalet/valet/worker/internal/memory"
)

// readBody reads up to the profile's limit. The body has its room in the worker's memory until the visit ends.
func (v *Visit) readBody(ctx context.Context, u *url.URL, resp *http.Response) (data []byte, cut bool, err error) {
	body, err := egress.ReadBody(ctx, resp, v.profile.MaxBytes)
	switch {
	case errors.Is(err, memory.ErrNoRoom):
		return nil, false, shared.Errorf(shared.RateLimited, "%v", err).After(memory.RetryAfter)
	case errors.Is(err, egress.ErrStalled):
		return nil, false, shared.Errorf(shared.SiteTimeout, "%s stopped sending: %v", u.Host, err)
	case err != nil:
		return nil, false, err
	}
	v.hold(body.Release)
	return body.Data, body.Cut, nil
}
