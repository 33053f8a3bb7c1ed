// Package api embeds the OpenAPI description of the service: openapi.yaml, and one file for each
// analysis under analyses/. The server bundles them and serves the whole at /openapi.yaml.
package api

import "embed"

// Files holds openapi.yaml and analyses/*.yaml.
//
//go:embed openapi.yaml analyses/*.yaml
var Files embed.FS
