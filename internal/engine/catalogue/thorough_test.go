//go:build simulation

package catalogue

func init() { thorough = true }
