package gateway

import (
	"context"
	"errors"
	"net/http"
	"net/netip"
	"strings"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker"
)

// keyedHandler is a handler of a request whose key is known.
type keyedHandler func(http.ResponseWriter, *http.Request, worker.Key) *Problem

// withKey admits a request that has a valid key with room for one more.
func (g *Gateway) withKey(serve keyedHandler) handler {
	return func(w http.ResponseWriter, r *http.Request) *Problem {
		key, problem := g.authenticate(r)
		if problem != nil {
			return problem
		}
		if !g.inFlight.enter(key.ID) {
			return problemf(
				shared.RateLimited, "this key already has %d requests in flight; wait for one to end",
				g.cfg.KeyRequests,
			)
		}
		defer g.inFlight.leave(key.ID)
		return serve(w, r, key)
	}
}

// authenticate never quotes the token: it may be a real key with a slip in it.
func (g *Gateway) authenticate(r *http.Request) (worker.Key, *Problem) {
	fields := strings.Fields(r.Header.Get("Authorization"))
	if len(fields) != 2 || !strings.EqualFold(fields[0], "Bearer") {
		return worker.Key{}, problemf(
			codeUnauthorized, "the request has no key: send the header Authorization: Bearer KEY",
		)
	}
	token, address := fields[1], g.callerAddress(r)
	// Many callers can share an address, so one's wrong keys must not lock out another's right one.
	if wait := g.wrongKeys.wait(address); wait > 0 && !g.cfg.Keys.Remembers(token) {
		return worker.Key{}, problemf(shared.RateLimited, "this address has sent too many wrong keys").after(wait)
	}
	ctx, cancel := context.WithTimeout(r.Context(), storeTimeout)
	defer cancel()
	key, err := g.cfg.Keys.Check(ctx, token)
	switch {
	case errors.Is(err, worker.ErrUnknownKey):
		g.wrongKeys.count(address)
		g.cfg.Log.WarnContext(ctx, "refused a key", "address", address)
		return key, problemf(codeUnauthorized, "the key is wrong, or has been revoked")
	case err != nil:
		if r.Context().Err() == nil {
			g.cfg.Log.ErrorContext(ctx, "could not check a key", "error", err)
		}
		return key, problemf(codeUnavailable, "the key could not be checked, so no call was made; try again")
	}
	return key, nil
}

// callerAddress returns an IPv4 address, or the /64 that one IPv6 subscriber has.
func (g *Gateway) callerAddress(r *http.Request) netip.Prefix {
	peer, _ := netip.ParseAddrPort(r.RemoteAddr) // callers with no address share the zero one
	address := peer.Addr()
	if g.cfg.Proxied {
		// Only the last entry is the proxy's own. A caller can write the others.
		hops := strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ",")
		if forwarded, err := netip.ParseAddr(strings.TrimSpace(hops[len(hops)-1])); err == nil {
			address = forwarded
		}
	}
	address = address.Unmap()
	prefix, _ := address.Prefix(min(address.BitLen(), 64)) // the length is never too great
	return prefix
}
