//go:build !amd64

package register

func (t *table) search(i int, gains []gain) { t.searchGo(i, gains) }
