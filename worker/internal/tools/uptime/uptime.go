// Package uptime is the uptime tool. It is the only code that completes a TLS
// handshake without trusting the certificate, and it exports nothing but the tool.
package uptime

import (
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker/internal/egress"
	"github.com/askvalet/valet/worker/internal/extract/sanitize"
	"github.com/askvalet/valet/worker/internal/fetch"
	"github.com/askvalet/valet/worker/internal/tool"
)

const (
	maxText = 300
	// margin ends a probe just before the call's time limit. A context that ends
	// sooner still was ended by the caller's deadline or a shutdown, and says
	// nothing of the site.
	margin = 200 * time.Millisecond
)

var errSilent = errors.New("no answer within the time limit")

// Tool returns the uptime tool.
func Tool(identity egress.Identity, gate *fetch.Gate, guard *egress.Guard) tool.Tool {
	return newTool(identity, gate, guard, nil)
}

// newTool judges certificates against roots, or the system's if roots is nil.
func newTool(identity egress.Identity, gate *fetch.Gate, guard *egress.Guard, roots *x509.CertPool) tool.Tool {
	info := tool.Info{
		Description: "Check whether a URL is up, how fast it answers, and whether its TLS certificate is valid or about to expire. " +
			"It sends one request, follows no redirect and reads no content: use scrape for that. A site that is down is a normal result, with up false.",
		Positional: []string{"url"},
	}
	agent := identity.Agent("uptime")
	return tool.New(info, func(ctx context.Context, call *tool.Call, args shared.UptimeArgs) (*shared.Probe, error) {
		ctx, cancel := context.WithTimeoutCause(ctx, call.Timeout-margin, errSilent)
		defer cancel()
		visit, err := gate.Begin(
			call,
			fetch.Profile{Agent: agent},
			fetch.Target{URL: args.URL, AllowedDomains: args.AllowedDomains, BlockedDomains: args.BlockedDomains},
		)
		if err != nil {
			return nil, err
		}
		defer visit.End()
		u := visit.URL
		if err := visit.AdmitProbe(ctx, u); err != nil {
			return nil, err
		}
		p := &probe{url: u, out: shared.Probe{URL: u.String(), CheckedAt: time.Now().UTC()}}
		stalls := egress.WatchStalls()
		defer stalls.Stop()
		answer, err := p.run(ctx, guard, agent)
		if len(p.chain) > 0 {
			p.out.Certificate = inspect(p.chain, u.Hostname(), roots, time.Now())
		}
		if err != nil {
			return p.down(ctx, stalls.Blame(err))
		}
		// Its one error is about using the content, and a probe has none.
		_ = visit.Answered(u, answer.status, answer.header)
		return p.answered(answer), nil
	})
}

func (p *probe) down(ctx context.Context, err error) (*shared.Probe, error) {
	// A site is reported as down, and that is billed, only where the failure cannot be ours.
	if cause := egress.CauseOf(err); cause == egress.Refused || cause == egress.OwnFault || egress.IsUnclear(err) {
		return nil, fetch.Failure(p.url, err)
	}
	// A dial can notice the deadline an instant before its context does.
	if deadline, _ := ctx.Deadline(); ctx.Err() != nil || !time.Now().Before(deadline) {
		<-ctx.Done()
		if err = context.Cause(ctx); !errors.Is(err, errSilent) {
			return nil, fetch.Failure(p.url, ctx.Err())
		}
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("the site closed the connection without an answer")
	}
	p.out.FailedPhase, p.out.Reason = p.phase, sanitize.Line(egress.Describe(err), maxText)
	return &p.out, nil
}

func (p *probe) answered(answer answer) *shared.Probe {
	out := &p.out
	out.Status, out.Protocol, out.Up = answer.status, answer.protocol, answer.status < http.StatusBadRequest
	if !out.Up {
		out.FailedPhase = shared.PhaseStatus
		out.Reason = strings.TrimSpace(
			fmt.Sprintf("the site answered %d %s", answer.status, http.StatusText(answer.status)),
		)
	}
	if location := answer.header.Get("Location"); egress.IsRedirect(answer.status) && location != "" {
		out.RedirectTo = target(p.url, location)
	}
	return out
}

// target resolves a Location. One that no tool would follow is given as it came.
func target(from *url.URL, location string) string {
	if to, err := egress.Resolve(from, location); err == nil {
		return to.String()
	}
	return sanitize.Line(location, maxText)
}
