package client

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/url"
	"strings"
)

// Summary holds the key figures of a result.
type Summary struct {
	Figures []Figure `json:"figures"`
	Series  []string `json:"series"` // the ids of all, if the result has many
}

// Figure is one field of a result: a single value, or the first of Count.
type Figure struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Values      []any  `json:"values"`
	Count       int    `json:"count"`
}

// Summary fetches a result's key figures. Of many series it takes the named one, or else the first.
func (c *Client) Summary(ctx context.Context, id, series string) (*Summary, error) {
	query := url.Values{}
	if series != "" {
		query.Set("series", series)
	}
	return call[Summary](ctx, c, get(jobPath(id)+"/summary", query))
}

// Result decodes a result, or the named fields of it, into target as encoding/json does. That reads
// null into a float64 as 0, so use [Number] wherever a value can be missing.
func (c *Client) Result(ctx context.Context, id string, target any, fields ...string) error {
	var text bytes.Buffer
	if err := c.WriteResult(ctx, &text, id, "json", fields...); err != nil {
		return err
	}
	return json.Unmarshal(text.Bytes(), target)
}

// WriteResult downloads a result or some of its fields as "json", or one of the job's tables as "csv" or "npy".
func (c *Client) WriteResult(ctx context.Context, w io.Writer, id, format string, fields ...string) error {
	query := url.Values{"format": {format}}
	if len(fields) > 0 {
		query.Set("fields", strings.Join(fields, ","))
	}
	return c.download(ctx, w, jobPath(id)+"/result", query)
}

// WritePlot downloads one of a job's plots as "svg" or "png".
func (c *Client) WritePlot(ctx context.Context, w io.Writer, id, name, format string) error {
	return c.download(ctx, w, jobPath(id)+"/plots/"+url.PathEscape(name+"."+format), nil)
}
