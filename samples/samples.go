// Package samples embeds the small public data sets that README.md in this folder credits.
package samples

import "embed"

// Files holds the CSV files.
//
//go:embed *.csv
var Files embed.FS
