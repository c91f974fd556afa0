package fetch

import (
	"cmp"
	"errors"
	"net/url"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker/internal/egress"
)

// Failure turns the error of a dial, request or read into the call's answer. If the fault is our own, the error is no
// *shared.Error, so that the call is delivered again.
func Failure(u *url.URL, err error) error {
	if failure, ok := errors.AsType[*shared.Error](err); ok {
		return failure.At(cmp.Or(failure.URL, u.String()))
	}
	var failure *shared.Error
	cause := egress.CauseOf(err)
	switch {
	case cause == egress.OwnFault:
		return egress.OwnError(err)
	case errors.Is(err, egress.ErrEncoding):
		failure = shared.Errorf(shared.UnsupportedContent, "%s", egress.Describe(err))
	case cause == egress.Refused:
		failure = shared.Errorf(shared.AddressRefused, "%s was not contacted: %s", u.Host, egress.Describe(err))
	case cause == egress.Timeout && !egress.IsUnclear(err):
		failure = shared.Errorf(shared.SiteTimeout, "%s did not send the page within the time limit", u.Host)
	case cause == egress.TLS:
		failure = shared.Errorf(shared.TLSInvalid, "%s has no valid TLS: %s", u.Host, egress.Describe(err))
	default:
		failure = shared.Errorf(shared.SiteUnreachable, "the request to %s failed: %s", u.Host, egress.Describe(err))
	}
	failure.Cause = string(cause)
	return failure.At(u.String())
}
