package store

import (
	"cmp"
	"context"
	"slices"
	"time"

	"cloud.google.com/go/firestore"

	"github.com/askvalet/valet/worker/internal/apikey"
)

const (
	keysCollection = "keys"
	keysVersion    = 1
)

// keyDocument is one of the gateway's keys, under the key's ID.
type keyDocument struct {
	V       int       `firestore:"v"`
	Account string    `firestore:"account"`
	Hash    []byte    `firestore:"hash"`
	Created time.Time `firestore:"created"`
	Revoked time.Time `firestore:"revoked,omitempty"`
}

func (doc keyDocument) key(id string) apikey.Key {
	return apikey.Key{ID: id, Account: doc.Account, Created: doc.Created, Revoked: doc.Revoked}
}

// GetKey implements apikey.Store.
func (f *Firestore) GetKey(ctx context.Context, id string) (apikey.Record, error) {
	doc, version, err := get[keyDocument](ctx, f.client.Collection(keysCollection).Doc(id))
	if err != nil || version == 0 {
		return apikey.Record{}, err
	}
	return apikey.Record{Key: doc.key(id), Hash: doc.Hash}, nil
}

// PutKey implements apikey.Store.
func (f *Firestore) PutKey(ctx context.Context, r apikey.Record) error {
	doc := keyDocument{V: keysVersion, Account: r.Account, Hash: r.Hash, Created: r.Created, Revoked: r.Revoked}
	_, err := retryAborted(ctx, func(ctx context.Context) (*firestore.WriteResult, error) {
		return f.client.Collection(keysCollection).Doc(r.ID).Set(ctx, doc)
	})
	return err
}

// Keys lists every key, oldest first.
func (f *Firestore) Keys(ctx context.Context) ([]apikey.Key, error) {
	snapshots, err := getAll(ctx, f.client.Collection(keysCollection).Query)
	if err != nil {
		return nil, err
	}
	keys := make([]apikey.Key, 0, len(snapshots))
	for _, snapshot := range snapshots {
		doc, err := decode[keyDocument](snapshot)
		if err != nil {
			return nil, err
		}
		keys = append(keys, doc.key(snapshot.Ref.ID))
	}
	slices.SortFunc(
		keys, func(a, b apikey.Key) int { return cmp.Or(a.Created.Compare(b.Created), cmp.Compare(a.ID, b.ID)) },
	)
	return keys, nil
}
