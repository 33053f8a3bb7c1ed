package client

import (
	"context"
	"io"
	"net/url"
	"time"
)

// Dataset describes a stored dataset.
type Dataset struct {
	ID        string         `json:"id"`
	Name      string         `json:"name"`
	Kind      string         `json:"kind"`
	Rows      int            `json:"rows"`
	Columns   int            `json:"columns"`
	Missing   int            `json:"missing"`
	Bytes     int64          `json:"bytes"`
	ReadAs    map[string]any `json:"read_as"`
	Warnings  []Warning      `json:"warnings"`
	CreatedAt time.Time      `json:"created_at"`
}

// Warning tells of something that was filled, left out or is doubtful.
type Warning struct {
	Code    string `json:"code"`
	Detail  string `json:"detail"`
	Pointer string `json:"pointer"`
}

// DatasetPage is one page of a list. NextCursor is empty on the last.
type DatasetPage struct {
	Datasets   []Dataset `json:"datasets"`
	NextCursor string    `json:"next_cursor"`
}

func datasetPath(id string) string { return "/v1/datasets/" + url.PathEscape(id) }

// Upload stores a file as a dataset. Options say how to read it, such as labels=sex, and may be nil.
func (c *Client) Upload(ctx context.Context, file File, options url.Values) (*Dataset, error) {
	r := post("/v1/datasets", file.contentType(), func() (io.Reader, error) { return file.reader(), nil })
	r.query = options
	if file.isGzip() {
		r.header.Set("Content-Encoding", "gzip")
	}
	return call[Dataset](ctx, c, r)
}

// Dataset describes one dataset.
func (c *Client) Dataset(ctx context.Context, id string) (*Dataset, error) {
	return call[Dataset](ctx, c, get(datasetPath(id), nil))
}

// Datasets lists datasets, the newest first. The query may hold limit and cursor.
func (c *Client) Datasets(ctx context.Context, query url.Values) (*DatasetPage, error) {
	return call[DatasetPage](ctx, c, get("/v1/datasets", query))
}

// WriteData downloads a dataset as "json", "csv" or "npy".
func (c *Client) WriteData(ctx context.Context, w io.Writer, id, format string) error {
	return c.download(ctx, w, datasetPath(id)+"/data", url.Values{"format": {format}})
}

// DeleteDataset deletes a dataset.
func (c *Client) DeleteDataset(ctx context.Context, id string) error {
	return c.delete(ctx, datasetPath(id))
}
