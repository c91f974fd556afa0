package apikey

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
)

type mapStore struct {
	records map[string]Record
	reads   int
}

func (s *mapStore) GetKey(_ context.Context, id string) (Record, error) {
	s.reads++
	return s.records[id], nil
}

func (s *mapStore) PutKey(_ context.Context, record Record) error {
	s.records[record.ID] = record
	return nil
}

func storeWithKey(t *testing.T) (store *mapStore, key Key, token string) {
	store = &mapStore{records: map[string]Record{}}
	key, token, err := Create(t.Context(), store, "acme")
	if err != nil {
		t.Fatal(err)
	}
	return store, key, token
}

func TestATokenNamesItsAccountAndIsNotStored(t *testing.T) {
	store, key, token := storeWithKey(t)
	if got, err := Check(t.Context(), store, token); err != nil || got != key || got.Account != "acme" {
		t.Errorf("got %+v, %v", got, err)
	}
	record := store.records[key.ID]
	if stored := fmt.Sprintf("%+v %s", record.Key, record.Hash); strings.Contains(stored, token[len(token)-secretLength:]) {
		t.Errorf("the secret is in %s", stored)
	}
}

func TestAWrongTokenIsRefusedAndAMalformedOneCostsNoRead(t *testing.T) {
	store, key, token := storeWithKey(t)
	secret := strings.Repeat("a", secretLength)
	for wrong, reads := range map[string]int{
		prefix + key.ID + "_" + secret:    1,
		prefix + "aaaaaaaaaaaa_" + secret: 1,
		prefix + "aaaaa/aaaaaa_" + secret: 0,
		token + "a":                       0,
		token[1:]:                         0,
		key.ID:                            0,
		"":                                0,
	} {
		store.reads = 0
		if _, err := Check(t.Context(), store, wrong); !errors.Is(err, ErrUnknown) || store.reads != reads {
			t.Errorf("%q: got %v after %d reads", wrong, err, store.reads)
		}
	}
}

func TestAKeyIsRevokedByItsIDOrItsToken(t *testing.T) {
	for _, byToken := range []bool{false, true} {
		store, key, token := storeWithKey(t)
		name := key.ID
		if byToken {
			name = " " + token + "\n"
		}
		if revoked, err := Revoke(t.Context(), store, name); err != nil || revoked.Revoked.IsZero() {
			t.Errorf("got %+v, %v", revoked, err)
		}
		if _, err := Check(t.Context(), store, token); !errors.Is(err, ErrUnknown) {
			t.Errorf("the revoked key gave %v", err)
		}
		if _, err := Revoke(t.Context(), store, "aaaaaaaaaaaa"); !errors.Is(err, ErrUnknown) {
			t.Errorf("an unknown ID gave %v", err)
		}
	}
}
