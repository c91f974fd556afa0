package gateway

import (
	"net/netip"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/time/rate"
)

// One address may send wrongKeyBurst wrong keys at once, and then one every wrongKeyInterval.
const (
	wrongKeyBurst    = 20
	wrongKeyInterval = 3 * time.Second
	// maxAddresses is how many addresses' counts are kept.
	maxAddresses = 10_000
)

// wrongKeyLimiter keeps strangers from running up reads of the store, and lines in the log.
type wrongKeyLimiter struct {
	buckets *lru.Cache[netip.Prefix, *rate.Limiter]
}

func newWrongKeyLimiter() *wrongKeyLimiter {
	buckets, _ := lru.New[netip.Prefix, *rate.Limiter](maxAddresses) // fails only on a size below 1
	return &wrongKeyLimiter{buckets}
}

// wait returns how long until the address may try another key, or 0.
func (l *wrongKeyLimiter) wait(address netip.Prefix) time.Duration {
	bucket, ok := l.buckets.Get(address)
	if !ok {
		return 0
	}
	return max(0, time.Duration((1-bucket.Tokens())*float64(wrongKeyInterval)))
}

func (l *wrongKeyLimiter) count(address netip.Prefix) {
	bucket := rate.NewLimiter(rate.Every(wrongKeyInterval), wrongKeyBurst)
	if earlier, found, _ := l.buckets.PeekOrAdd(address, bucket); found {
		bucket = earlier
	}
	// Reserve goes into debt, so keys that were tried in parallel all count.
	bucket.Reserve()
}

// inFlightLimiter counts each key's requests.
type inFlightLimiter struct {
	most   int
	mu     sync.Mutex
	counts map[string]int
}

func newInFlightLimiter(most int) *inFlightLimiter {
	return &inFlightLimiter{most: most, counts: map[string]int{}}
}

// enter reports whether the key has room. If so, the caller calls leave.
func (l *inFlightLimiter) enter(keyID string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.counts[keyID] >= l.most {
		return false
	}
	l.counts[keyID]++
	return true
}

func (l *inFlightLimiter) leave(keyID string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.counts[keyID]--
	if l.counts[keyID] == 0 {
		delete(l.counts, keyID)
	}
}
