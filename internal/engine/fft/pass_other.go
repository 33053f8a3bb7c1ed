//go:build !amd64

package fft

func (p *pass) run(lo, hi int) { p.runGo(lo, hi) }
