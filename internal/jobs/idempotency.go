package jobs

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"

	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/store"
	"github.com/loeve-fda/loeve/internal/tree"
)

// attempt ties a request to the id that it creates. An idempotency key is stored before the thing
// itself, so a repeat after a crash between the two creates that same id.
type attempt struct {
	key         store.Key // what the request creates
	record      string    // the id of the idempotency key's record; empty without a key
	fingerprint string
	repeated    bool
}

type idempotencyRecord struct {
	ID          string `json:"id"`
	Fingerprint string `json:"fingerprint"`
}

// lookUp finds what an earlier request with the same idempotency key created. Requests are the
// same if they mean the same, however they were spelt.
func (s *Service) lookUp(ctx context.Context, fresh store.Key, idempotencyKey string, request any, data tree.Blob) (attempt, error) {
	once := attempt{key: fresh}
	if idempotencyKey == "" {
		return once, nil
	}
	name, digest := sha256.Sum256([]byte(string(fresh.Kind)+" "+idempotencyKey)), sha256.New()
	if err := json.NewEncoder(digest).Encode(request); err != nil {
		return once, err
	}
	if _, err := data.WriteTo(digest); err != nil {
		return once, err
	}
	once.record, once.fingerprint = hex.EncodeToString(name[:]), hex.EncodeToString(digest.Sum(nil))
	if err := s.recall(ctx, &once); !errors.Is(err, store.ErrNotFound) {
		return once, err
	}
	return once, nil
}

func (once *attempt) recordKey() store.Key {
	return store.Key{Kind: store.IdempotencyKeys, Owner: once.key.Owner, ID: once.record}
}

func (s *Service) recall(ctx context.Context, once *attempt) error {
	stored, err := s.Store.Get(ctx, once.recordKey())
	if err != nil {
		return err
	}
	var earlier idempotencyRecord
	if err := json.Unmarshal(stored.Value, &earlier); err != nil {
		return err
	}
	if earlier.Fingerprint != once.fingerprint {
		return fault.At("#/headers/Idempotency-Key", "was used for a different request, which made %s: give each request its own key", earlier.ID)
	}
	once.key.ID, once.repeated = earlier.ID, true
	return nil
}

// remember stores the idempotency key of a request that has been accepted.
func (s *Service) remember(ctx context.Context, once *attempt) error {
	if once.record == "" || once.repeated {
		return nil
	}
	err := s.put(ctx, store.Record{Key: once.recordKey()}, idempotencyRecord{once.key.ID, once.fingerprint}, nil)
	if errors.Is(err, store.ErrChanged) {
		return s.recall(ctx, once)
	}
	return err
}
