package table_test

import (
	"io"
	"net/url"
	"testing"

	"github.com/loeve-fda/loeve/internal/format/table"
)

func readFrom(t testing.TB, body io.Reader, query string) (*table.Reading, error) {
	options, _ := url.ParseQuery(query)
	return table.Read(t.Context(), table.Source{Body: body, Size: -1, Limit: 1 << 28, MaxCells: 1 << 25}, options)
}
