// Package audit finds the calls behind a line in a site's log.
package audit

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker/internal/egress"
	"github.com/askvalet/valet/worker/internal/execute"
)

// Limits on a search.
const (
	// MaxWindow keeps a search within the 30 values that one Firestore query takes.
	MaxWindow = 14 * time.Hour
	// MaxCalls is how many records a search looks at.
	MaxCalls = 5000
)

const robotsPath = "/robots.txt"

// Store finds call records.
type Store interface {
	// CallsByMark returns up to limit records whose hops have any of the Marks.
	CallsByMark(ctx context.Context, marks []string, limit int) ([]execute.Record, error)
}

// Query is what a site owner's log says.
type Query struct {
	// URL may lack its scheme and its query.
	URL string
	// The request came within Window of At.
	At     time.Time
	Window time.Duration
	// UserAgent, if given, is the header or any part of it.
	UserAgent string
}

// Match is a call that made the request, or was refused it.
type Match struct {
	Account string      `json:"account"`
	CallID  string      `json:"call_id"`
	Tool    string      `json:"tool"`
	Outcome shared.Code `json:"outcome"`
	Attempt int         `json:"attempt"`
	Hops    []Hop       `json:"hops"`
}

// Hop is one step of a call. Its URL has no query, since none is kept.
type Hop struct {
	URL       string    `json:"url"`
	HasQuery  bool      `json:"has_query"`
	At        time.Time `json:"at"`
	UserAgent string    `json:"user_agent"`
	Verdict   string    `json:"verdict"`
	Rule      string    `json:"rule,omitzero"`
	Status    int       `json:"status,omitzero"`
	// Matches marks the hops that the search asked for.
	Matches bool `json:"matches"`
}

// Marks returns the index values of a record's hops: a hash of the hour, host
// and path of each, and of its site's robots.txt. Hashes spread writes evenly.
func Marks(hops []execute.Hop) (marks []string) {
	for _, hop := range hops {
		host, path := split(hop.URL)
		marks = append(marks, mark(hop.At, host, path), mark(hop.At, host, robotsPath))
	}
	slices.Sort(marks)
	return slices.Compact(marks)
}

func mark(at time.Time, host, path string) string {
	sum := sha256.Sum256([]byte(at.UTC().Format("2006010215") + host + path))
	return hex.EncodeToString(sum[:12])
}

// split leaves out what logs often do not have: the scheme and the port. The
// path is cut so that its length does not depend on them.
func split(stored string) (host, path string) {
	_, rest, _ := strings.Cut(stored, "://")
	host, path, _ = strings.Cut(rest, "/")
	return strings.TrimRight((&url.URL{Host: host}).Hostname(), "."), "/" + path[:min(len(path), 512)]
}

// Find returns the matching calls, earliest first. complete is false if the
// URL had more than MaxCalls calls in those hours, so that some were not seen.
func Find(ctx context.Context, store Store, q Query) (matches []Match, complete bool, err error) {
	u, err := q.parse()
	if err != nil {
		return nil, false, err
	}
	stored, _ := execute.StoredURL("", u)
	host, path := split(stored)
	records, err := store.CallsByMark(ctx, q.marks(host, path), MaxCalls)
	if err != nil {
		return nil, false, err
	}
	for _, r := range records {
		_, queryHash := execute.StoredURL(r.Key(), u)
		match := Match{Account: r.Account, CallID: r.ID, Tool: r.Tool, Outcome: r.Outcome, Attempt: r.Attempt}
		for _, hop := range r.Hops {
			hopHost, hopPath := split(hop.URL)
			match.Hops = append(match.Hops, Hop{
				URL:       hop.URL,
				HasQuery:  hop.QueryHash != "",
				At:        hop.At.UTC(),
				UserAgent: hop.UserAgent,
				Verdict:   hop.Verdict,
				Rule:      hop.Rule,
				Status:    hop.Status,
				Matches: hopHost == host && (hopPath == path || path == robotsPath) &&
					(queryHash == "" || queryHash == hop.QueryHash) &&
					q.fits(hop),
			})
		}
		if slices.ContainsFunc(match.Hops, func(h Hop) bool { return h.Matches }) {
			matches = append(matches, match)
		}
	}
	slices.SortFunc(matches, func(a, b Match) int { return a.Hops[0].At.Compare(b.Hops[0].At) })
	return matches, len(records) < MaxCalls, nil
}

func (q Query) parse() (*url.URL, error) {
	u, err := egress.ParseURL(q.URL)
	if err != nil {
		return nil, fmt.Errorf("the URL cannot be used: %w", err)
	}
	if q.Window < 0 || q.Window > MaxWindow {
		return nil, fmt.Errorf("the window must be from 0 to %v", MaxWindow)
	}
	return u, nil
}

// marks returns a path's mark for each hour of the window.
func (q Query) marks(host, path string) (marks []string) {
	for hour := q.At.Add(-q.Window).Truncate(time.Hour); !hour.After(q.At.Add(q.Window)); hour = hour.Add(time.Hour) {
		marks = append(marks, mark(hour, host, path))
	}
	return marks
}

func (q Query) fits(hop execute.Hop) bool {
	agent := strings.ToLower(strings.Trim(q.UserAgent, `" `))
	return hop.At.Sub(q.At).Abs() <= q.Window && strings.Contains(strings.ToLower(hop.UserAgent), agent)
}
