package memory

import (
	"context"
	"testing"
	"testing/synctest"

	"github.com/loeve-fda/loeve/internal/fault"
)

func TestSmallClaimsPassAWaitingLargeOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := NewBudget(1 << 30)
		held, _ := b.Claim(t.Context(), b.Most())
		granted := make(chan *Claim, 1)
		go func() {
			claim, _ := b.Claim(context.Background(), b.Most()/2)
			granted <- claim
		}()
		synctest.Wait()
		small, err := b.Claim(t.Context(), 1<<20)
		if err != nil || len(granted) > 0 || small.TryGrow(100<<20) {
			t.Fatalf("small claim: %v; large claims granted: %d; claimed: %d", err, len(granted), b.Claimed())
		}
		held.Release()
		(<-granted).Release()
		if !small.TryGrow(100<<20) || b.Claimed() != 100<<20 {
			t.Errorf("after growing, %d bytes are claimed", b.Claimed())
		}
		small.Release()
		small.Release()
		if b.Claimed() != 0 {
			t.Errorf("%d bytes are still claimed", b.Claimed())
		}
	})
}

func TestFits(t *testing.T) {
	b := NewBudget(1 << 30)
	if err := b.Fits(1e30, "the job", "use less"); !fault.Is(err, fault.TooLarge) || b.Fits(1e8, "", "") != nil {
		t.Errorf("error = %v", err)
	}
}
