package jobs

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/store"
	"github.com/loeve-fda/loeve/internal/tree"
)

// Dataset describes a stored dataset.
type Dataset struct {
	ID   string `json:"id"`
	Name string `json:"name,omitempty"`
	dataset.Shape
	Bytes     int64           `json:"bytes"`
	ReadAs    json.RawMessage `json:"read_as"`
	Warnings  []fault.Warning `json:"warnings"`
	CreatedAt Time            `json:"created_at"`
}

type datasetRecord struct {
	Dataset
	Idempotency string `json:"idempotency,omitempty"`
}

// Upload is a valid dataset, and how it was read.
type Upload struct {
	Data     *dataset.Dataset
	Name     string
	ReadAs   json.RawMessage
	Warnings []fault.Warning
}

// AddDataset stores an upload. The idempotency key may be empty.
func (s *Service) AddDataset(ctx context.Context, owner string, upload Upload, idempotencyKey string) (Dataset, error) {
	created, blob := now(), tree.Blob(tree.ObjectFrom(upload.Data))
	key := newKey(store.Datasets, owner, created.Time)
	once, err := s.lookUp(ctx, key, idempotencyKey, upload.Name, blob)
	if err != nil {
		return Dataset{}, err
	}
	if once.repeated {
		if d, err := s.Dataset(ctx, owner, once.key.ID); !fault.Is(err, fault.NotFound) {
			return d, err
		}
	}
	release, err := s.reserveBytes(owner, blob.Size())
	if err != nil {
		return Dataset{}, err
	}
	defer release()
	if err := s.remember(ctx, &once); err != nil {
		return Dataset{}, err
	}
	d := Dataset{
		ID: once.key.ID, Name: upload.Name, Shape: upload.Data.Shape(), Bytes: blob.Size(), ReadAs: upload.ReadAs,
		Warnings: append([]fault.Warning{}, upload.Warnings...), CreatedAt: created,
	}
	err = s.put(ctx, store.Record{Key: once.key}, datasetRecord{d, once.record}, blob)
	if errors.Is(err, store.ErrChanged) { // a twin of this request came first
		return s.Dataset(ctx, owner, d.ID)
	}
	if err == nil && s.Workers > 0 {
		s.cache.add(cacheKey{once.key, ""}, upload.Data, d.Shape.Bytes())
	}
	return d, err
}

// Dataset describes one dataset.
func (s *Service) Dataset(ctx context.Context, owner, id string) (d Dataset, err error) {
	_, err = s.get(ctx, datasetKey(owner, id), &d)
	return d, err
}

// Data returns a dataset's content. The caller has claimed the memory.
func (s *Service) Data(ctx context.Context, owner string, d Dataset) (*dataset.Dataset, error) {
	key := datasetKey(owner, d.ID)
	return s.cache.load(cacheKey{key, ""}, d.Shape.Bytes(), func() (*dataset.Dataset, error) {
		fields, err := s.readBlob(ctx, key, nil)
		if err != nil {
			return nil, err
		}
		return datasetFrom(fields)
	})
}

func datasetFrom(fields tree.Object) (*dataset.Dataset, error) {
	d := &dataset.Dataset{}
	return d, tree.Into(fields, d)
}
