package robots

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/askvalet/valet/worker/internal/egress"
	"github.com/askvalet/valet/worker/internal/memory"
)

// File is what a site answered when asked for robots.txt.
type File struct {
	// Body is empty if the site has no file.
	Body []byte
	// Cause is set if the file could not be read, and Detail then says more.
	Cause, Detail string
	Status        int
	// Expires is the one expiry that every cache layer obeys.
	Expires time.Time
}

const (
	causeStatus    = "status"
	causeRedirects = "redirects"
)

// fetch asks the site. Its error is not about the site's file and is never
// cached: the address was refused, every caller has left, or the fault may be ours.
func (c *Checker) fetch(ctx context.Context, q Query) (File, error) {
	asked := c.now()
	bounded, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	stalls := egress.WatchStalls()
	defer stalls.Stop()
	file, err := c.follow(bounded, q)
	err = stalls.Blame(err)
	switch cause := egress.CauseOf(err); {
	case err == nil:
	case cause == egress.OwnFault:
		return File{}, egress.OwnError(err)
	case errors.Is(err, memory.ErrNoRoom):
		return File{}, egress.Unclear(err.Error(), err)
	case ctx.Err() != nil || cause == egress.Refused || egress.IsUnclear(err):
		return File{}, err
	case bounded.Err() != nil:
		file = File{Cause: string(egress.Timeout), Detail: fmt.Sprintf("no answer in %v", c.timeout)}
	default:
		file = File{Cause: string(cause), Detail: egress.Describe(err)}
	}
	file.Expires = asked.Add(q.Policy.TTL)
	if file.Cause != "" {
		file.Expires = c.now().Add(FailureTTL)
	}
	return file, nil
}

func isSitesFault(err error) bool {
	return egress.CauseOf(err) != egress.OwnFault && !egress.IsUnclear(err)
}

func (c *Checker) follow(ctx context.Context, q Query) (File, error) {
	u := &url.URL{Scheme: q.URL.Scheme, Host: q.URL.Host, Path: filePath}
	for hop := 0; ; hop++ {
		file, location, err := c.request(ctx, q, u)
		if hop > 0 && egress.CauseOf(err) == egress.Refused {
			return File{Cause: causeRedirects, Detail: "it redirects to an address that is not public"}, nil
		}
		if err != nil || location == "" {
			return file, err
		}
		if hop == MaxRedirects {
			return File{
				Cause:  causeRedirects,
				Detail: fmt.Sprintf("it redirects more than %d times", MaxRedirects),
			}, nil
		}
		if u, err = egress.Resolve(u, location); err == nil && q.CheckHop != nil {
			err = q.CheckHop(u)
		}
		if err != nil {
			return File{Cause: causeRedirects, Detail: "its redirect cannot be followed: " + err.Error()}, nil
		}
	}
}

func (c *Checker) request(ctx context.Context, q Query, u *url.URL) (file File, location string, err error) {
	resp, err := c.client.GetRepeatable(ctx, q.Agent, u, "text/plain, */*;q=0.1")
	if err != nil {
		return file, "", err
	}
	defer resp.Body.Close()
	file.Status = resp.StatusCode
	switch status := resp.StatusCode; {
	case status/100 == 2:
		file.Body, err = readFile(resp)
		return file, "", err
	case egress.IsRedirect(status):
		location = resp.Header.Get("Location")
		file.Cause, file.Detail = causeRedirects, "its redirect has no Location"
	case status/100 != 4, status == http.StatusTooManyRequests && !q.Policy.Absent429:
		file.Cause, file.Detail = causeStatus, fmt.Sprintf("it answered %d", status)
	}
	egress.Discard(resp)
	return file, location, nil
}

func readFile(resp *http.Response) ([]byte, error) {
	body, err := egress.Decode(resp)
	if err != nil {
		return nil, err
	}
	file, err := io.ReadAll(io.LimitReader(body, MaxBytes+1))
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("the file broke off")
	}
	return Clip(file), err
}
