// Package tests drives the built server as its users do, over HTTP. Every reply is held to the spec.
// The tests behind the build tag "faults" kill processes and overload them; docs/operations.md
// has their command and figures.
package tests
