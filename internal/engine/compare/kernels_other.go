//go:build !amd64

package compare

func (a *adder) addChosen(sums []strip, words []uint64) { a.addChosenGo(sums, words) }
func (t *meanTally) add(first int)                      { t.addGo(first) }
func (t *signTally) add(first int)                      { t.addGo(first) }
