package cli

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/askvalet/valet/worker"
)

func (a *app) auditCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "audit URL",
		Short: "Find the call behind a line in a site's log",
		Long: `Find the calls that requested a URL, or were refused it, at about a time. The URL may
be a page, a redirect hop or a site's robots.txt, with or without its query.

It cannot find a browser's sub-resources, the hops of an attempt that crashed, or
a call older than 32 days.`,
		Example: `  valet audit https://example.com/shed --time "31/Jan/2026:10:00:00 +0000" --user-agent Valet-Scrape/0.1.0`,
		Args:    cobra.MaximumNArgs(1),
	}
	var q worker.AuditQuery
	flags := cmd.Flags()
	flags.StringVar(&q.URL, "url", "", "the URL, if it is not given as the argument")
	at := flags.String("time", "", "when the request came, in RFC 3339 or as an access log writes it (default: now)")
	flags.DurationVar(&q.Window, "window", 15*time.Minute, "how far before and after that time to look, up to 14h")
	flags.StringVar(&q.UserAgent, "user-agent", "", "the User-Agent, or a part of it (default: any)")
	wholeSite := flags.Bool("site", false, "total all page requests to the URL's host, by minute and account")
	asJSON := flags.Bool("json", false, "print JSON")
	cmd.RunE = run(func(ctx context.Context, args []string) (err error) {
		if len(args) == 1 {
			q.URL = args[0]
		}
		if q.URL == "" {
			return usagef("URL is missing: see valet audit --help")
		}
		if q.At = time.Now(); *at != "" {
			if q.At, err = parseTime("--time", *at); err != nil {
				return err
			}
		}
		books, err := a.books(ctx, false)
		if err != nil {
			return err
		}
		defer books.Close()
		if *wholeSite {
			return a.printSiteLoad(ctx, books, q, *asJSON)
		}
		matches, complete, err := books.Audit(ctx, q)
		if err != nil {
			return err
		}
		if !complete {
			a.note("this URL had too many calls in those hours to look at them all")
		}
		if *asJSON {
			err = a.printJSON(matches)
		} else {
			err = a.printMatches(matches)
		}
		if err == nil && len(matches) == 0 {
			return errors.New(
				"no call matches; check the time zone, widen --window, or give the page that a sub-resource belongs to",
			)
		}
		return err
	})
	return cmd
}

func (a *app) printSiteLoad(ctx context.Context, books *worker.Books, q worker.AuditQuery, asJSON bool) error {
	loads, complete, err := books.AuditSite(ctx, q)
	switch {
	case err != nil:
		return err
	case len(loads) == 0:
		return errors.New("no call went to that host then; check the time zone and any www, or widen --window")
	case !complete:
		a.note("the site had too many calls in those hours to count them all")
	}
	if asJSON {
		return a.printJSON(loads)
	}
	rows := [][]string{{"minute", "account", "requests", "refused"}}
	var total worker.SiteLoad
	for _, load := range loads {
		rows = append(
			rows,
			[]string{
				load.Minute.Format(time.RFC3339),
				load.Account,
				strconv.Itoa(load.Requests),
				strconv.Itoa(load.Refused),
			},
		)
		total.Requests, total.Refused = total.Requests+load.Requests, total.Refused+load.Refused
	}
	return a.printTable(append(rows, []string{"total", "", strconv.Itoa(total.Requests), strconv.Itoa(total.Refused)}))
}

func (a *app) printMatches(matches []worker.AuditMatch) error {
	for _, m := range matches {
		heading := fmt.Sprintf(
			"call %q of account %q: %q ended as %s on attempt %d\n", m.CallID, m.Account, m.Tool, m.Outcome, m.Attempt,
		)
		var rows [][]string
		for _, hop := range m.Hops {
			mark, url, status := "", hop.URL, "-"
			if hop.Matches {
				mark = "*"
			}
			if hop.HasQuery {
				url += "?…"
			}
			if hop.Status != 0 {
				status = strconv.Itoa(hop.Status)
			}
			rows = append(
				rows, []string{mark, hop.At.Format(time.RFC3339), url, status, hop.Verdict, hop.Rule, hop.UserAgent},
			)
		}
		if err := errors.Join(a.write("", []byte(heading)), a.printTable(rows)); err != nil {
			return err
		}
	}
	return nil
}
