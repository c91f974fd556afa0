// Package store keeps call records, the ledger, robots.txt files, tickets, keys, and the settings and state of accounts
// and sites: in Firestore for a deployment, and in memory for a single process.
package store

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strconv"
	"time"
)

// shards is how many ranges an index on time is spread over. One ever-rising
// range takes 500 writes a second, and a call writes twice, so 64 take 16,000
// calls. The number is part of the stored format.
const shards = 64

// accountShards is the same for the index on one account's claims, which so takes 4,000 calls a second.
const accountShards = 16

func shardOf(key string, count int) int {
	n, _ := strconv.ParseUint(key[:2], 16, 8) // keys are hexadecimal hashes
	return int(n) % count
}

func accountShard(account string, shard int) string {
	return accountPrefix(account) + strconv.Itoa(shard)
}

// position orders calls and events alike: by shard, then time, then key. Since
// it is one string, Firestore needs no composite index to scan it.
func position(key string, at time.Time) string {
	return bound(shardOf(key, shards), at) + "/" + key
}

// bound sorts just before every position of a shard at a time.
func bound(shard int, at time.Time) string {
	return fmt.Sprintf("%02d/%s", shard, at.UTC().Format("2006-01-02T15:04:05.000Z"))
}

// hash makes any string safe as a document ID or an index value.
func hash(s string) string {
	sum := sha256.Sum256([]byte(s))
	return hex.EncodeToString(sum[:])
}
