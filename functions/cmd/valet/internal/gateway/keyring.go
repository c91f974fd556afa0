package gateway

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/singleflight"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker"
)

// Keyring knows the valid keys. A token is a key as its holder sends it.
type Keyring interface {
	// Check may block on the store. Its error is worker.ErrUnknownKey for a token
	// that is wrong or revoked. Any other error is our own fault.
	Check(ctx context.Context, token string) (worker.Key, error)
	// Remembers reports, with no I/O, whether the token was valid when it was last seen.
	Remembers(token string) bool
}

type digest = [sha256.Size]byte

// strongKeyBytes is the length below which a key that a person chose could be guessed.
const strongKeyBytes = 20

// StaticKeys is the keyring of a gateway that has no store.
type StaticKeys []staticKey

type staticKey struct {
	worker.Key
	digest digest
	weak   bool
}

// ParseKeys reads account=key pairs, divided by commas, spaces or lines. Its error quotes no key.
func ParseKeys(text string) (keys StaticKeys, _ error) {
	for i, pair := range splitPairs(text) {
		number := strconv.Itoa(i + 1)
		// A key in base64 may end in =, so the first one divides.
		account, token, _ := strings.Cut(pair, "=")
		switch {
		case account == "" || strings.Trim(token, "=") == "":
			return nil, fmt.Errorf("entry %s is not of the form account=key", number)
		case len(account) > shared.MaxLabelBytes:
			return nil, fmt.Errorf("the account of entry %s is longer than %d bytes", number, shared.MaxLabelBytes)
		case keys.Remembers(token):
			return nil, fmt.Errorf("entry %s has the key of an earlier entry", number)
		}
		keys = append(keys, staticKey{
			Key:    worker.Key{ID: number, Account: account},
			digest: sha256.Sum256([]byte(token)),
			weak:   len(token) < strongKeyBytes,
		})
	}
	return keys, nil
}

// splitPairs lets spaces stand around a pair's equals sign.
func splitPairs(text string) (pairs []string) {
	for _, part := range strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == '\n' }) {
		open := false // whether the last pair still lacks its key
		for _, word := range strings.Fields(part) {
			if !open {
				pairs = append(pairs, "")
			}
			pair := &pairs[len(pairs)-1]
			*pair += word
			_, key, _ := strings.Cut(*pair, "=")
			open = key == ""
		}
	}
	return pairs
}

// Weak returns the account of each key that is short enough to be guessed.
func (keys StaticKeys) Weak() (accounts []string) {
	for _, key := range keys {
		if key.weak {
			accounts = append(accounts, key.Account)
		}
	}
	return accounts
}

// Check implements Keyring. It compares every key, so its time tells nothing of any.
func (keys StaticKeys) Check(_ context.Context, token string) (found worker.Key, err error) {
	sum := sha256.Sum256([]byte(token))
	err = worker.ErrUnknownKey
	for _, key := range keys {
		if subtle.ConstantTimeCompare(sum[:], key.digest[:]) == 1 {
			found, err = key.Key, nil
		}
	}
	return found, err
}

// Remembers implements Keyring.
func (keys StaticKeys) Remembers(token string) bool {
	_, err := keys.Check(context.Background(), token)
	return err == nil
}

const (
	// keyTrust is how long a key is trusted without asking the store again. It bounds how long a revoked key works.
	keyTrust = 20 * time.Second
	// maxCachedKeys is how many valid keys are remembered.
	maxCachedKeys = 10_000
)

// storedKeys is the keyring of a deployment.
type storedKeys struct {
	lookUp  func(ctx context.Context, token string) (worker.Key, error)
	valid   *lru.Cache[digest, checkedKey]
	lookUps singleflight.Group
}

type checkedKey struct {
	key worker.Key
	at  time.Time
}

// CacheKeys returns a keyring that asks lookUp about a valid key at most every 20 s.
func CacheKeys(lookUp func(ctx context.Context, token string) (worker.Key, error)) Keyring {
	valid, _ := lru.New[digest, checkedKey](maxCachedKeys) // fails only on a size below 1
	return &storedKeys{lookUp: lookUp, valid: valid}
}

func (s *storedKeys) Remembers(token string) bool {
	return s.valid.Contains(sha256.Sum256([]byte(token)))
}

// Check trusts no old answer when the store fails, since that could keep a revoked key working.
func (s *storedKeys) Check(ctx context.Context, token string) (worker.Key, error) {
	sum := sha256.Sum256([]byte(token))
	if checked, ok := s.valid.Get(sum); ok && time.Since(checked.at) < keyTrust {
		return checked.key, nil
	}
	key, err, _ := s.lookUps.Do(string(sum[:]), func() (any, error) {
		// Other requests may be waiting for this look-up, so it outlasts this one's hang-up.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), storeTimeout)
		defer cancel()
		began := time.Now()
		key, err := s.lookUp(ctx, token)
		if err == nil {
			s.valid.Add(sum, checkedKey{key, began})
		} else if errors.Is(err, worker.ErrUnknownKey) {
			s.valid.Remove(sum)
		}
		return key, err
	})
	return key.(worker.Key), err
}
