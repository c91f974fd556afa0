package worker

import (
	"cmp"
	"context"
	"net/url"
	"strings"

	"github.com/askvalet/valet/worker/internal/egress"
	"github.com/askvalet/valet/worker/internal/fetch"
	"github.com/askvalet/valet/worker/internal/robots"
	"github.com/askvalet/valet/worker/internal/tool"
	"github.com/askvalet/valet/worker/internal/tools"
)

// MaxRobotsBytes is how much of a robots.txt counts.
const MaxRobotsBytes = robots.MaxBytes

// Verdict says whether robots.txt lets an agent request a URL, and why.
type Verdict struct {
	robots.Verdict
	URL   string `json:"url"`
	Agent string `json:"agent"`
}

// Robots explains the verdict on a URL for an agent: a product token, or a whole
// User-Agent. An empty agent is scrape. It judges by file, or asks the site if file
// is nil. Its error is a *shared.Error, such as robots_unreachable, or ctx's.
func (w *Worker) Robots(ctx context.Context, rawURL, agent string, file []byte) (Verdict, error) {
	u, err := egress.ParseURL(rawURL)
	if err != nil {
		return Verdict{}, tool.Invalid("the URL cannot be used: %v", err)
	}
	profile := w.profile(agent)
	verdict := Verdict{URL: u.String(), Agent: profile.Agent.Token}
	if file != nil {
		verdict.Verdict = robots.Compile(file, profile.Agent.Token, profile.Robots).Check(u)
		return verdict, nil
	}
	verdict.Verdict, err = w.askRobots(ctx, profile, u)
	return verdict, err
}

func (w *Worker) askRobots(ctx context.Context, profile fetch.Profile, u *url.URL) (robots.Verdict, error) {
	visit, err := w.gate.Begin(&tool.Call{}, profile, fetch.Target{URL: u.String()})
	if err != nil {
		return robots.Verdict{}, err
	}
	defer visit.End()
	return visit.Verdict(ctx)
}

// profile returns the profile that a token has. A stranger's token is judged with
// scrape's limits, and the site is still asked under our own name.
func (w *Worker) profile(agent string) fetch.Profile {
	profile := fetch.FamilyProfile(w.cfg.valet, "scrape")
	token, _, _ := strings.Cut(cmp.Or(strings.TrimSpace(agent), profile.Agent.Token), "/")
	if webFetch := fetch.WebFetchProfile(w.cfg.webFetch); strings.EqualFold(token, webFetch.Agent.Token) {
		return webFetch
	}
	for _, name := range tools.FamilyNames() {
		if own := fetch.FamilyProfile(w.cfg.valet, name); strings.EqualFold(token, own.Agent.Token) {
			return own
		}
	}
	profile.Agent.Token, profile.Robots.Family = token, ""
	return profile
}
