package robots

import (
	"math"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

const (
	memoryBytes = 32 << 20
	// siteOverhead covers a site's structs and place in the list.
	siteOverhead = 768
)

// site is a cached file, and its rules for each token that has asked.
type site struct {
	file File
	size int // guarded by cache.mu

	mu    sync.Mutex
	rules map[string]*Rules
}

// cache holds the sites used most recently, up to a number of bytes.
type cache struct {
	mu          sync.Mutex
	sites       *simplelru.LRU[string, *site]
	used, limit int
}

func newCache(limit int) *cache {
	m := &cache{limit: limit}
	m.sites, _ = simplelru.NewLRU(
		math.MaxInt, func(_ string, s *site) { m.used -= s.size },
	) // fails only on a size below 1
	return m
}

func (m *cache) get(key string, now time.Time) *site {
	m.mu.Lock()
	defer m.mu.Unlock()
	if s, ok := m.sites.Get(key); ok && s.file.Expires.After(now) {
		return s
	}
	return nil
}

func (m *cache) put(key string, file File) *site {
	s := &site{file: file, rules: map[string]*Rules{}}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.sites.Remove(key)
	m.sites.Add(key, s)
	m.grow(s, siteOverhead+len(key)+len(file.Detail)+cap(file.Body))
	return s
}

// rules compiles a site's rules once for each token.
func (m *cache) rules(key string, s *site, q Query) *Rules {
	s.mu.Lock()
	defer s.mu.Unlock()
	rules := s.rules[q.Agent.Token]
	if rules == nil {
		rules = Compile(s.file.Body, q.Agent.Token, q.Policy)
		s.rules[q.Agent.Token] = rules
		m.mu.Lock()
		defer m.mu.Unlock()
		if held, _ := m.sites.Peek(key); held == s {
			m.grow(s, rules.size())
		}
	}
	return rules
}

func (m *cache) grow(s *site, bytes int) {
	s.size += bytes
	for m.used += bytes; m.used > m.limit; {
		m.sites.RemoveOldest()
	}
}
