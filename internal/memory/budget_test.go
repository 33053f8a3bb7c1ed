package memory

import (
	"context"
	"testing"
	"testing/synctest"

	"github.com/loeve-fda/loeve/internal/fault"
)

func TestAWaitingLargeJobHoldsUpNothingElse(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := NewBudget(1 << 30)
		held, _ := b.Jobs.Claim(t.Context(), b.Jobs.Most())
		granted := make(chan *Claim, 1)
		go func() {
			claim, _ := b.Jobs.Claim(context.Background(), b.Jobs.Most()/2)
			granted <- claim
		}()
		synctest.Wait()
		medium, err := b.Jobs.ClaimSoon(t.Context(), 30<<20)
		upload := b.Transfers.Empty()
		if err != nil || len(granted) > 0 || !upload.TryGrow(1<<20) || !upload.TryGrow(150<<20) {
			t.Fatalf("medium claim: %v; large claims granted: %d; claimed: %d", err, len(granted), b.Claimed())
		}
		if _, err := b.Transfers.ClaimSoon(t.Context(), 100<<20); !fault.Is(err, fault.Busy) || medium.TryGrow(100<<20) {
			t.Errorf("more than there is: %v; claimed: %d", err, b.Claimed())
		}
		held.Release()
		for _, claim := range []*Claim{<-granted, medium, upload, upload} {
			claim.Release()
		}
		if b.Claimed() != 0 {
			t.Errorf("%d bytes are still claimed", b.Claimed())
		}
	})
}

func TestFits(t *testing.T) {
	jobs := NewBudget(1 << 30).Jobs
	if err := jobs.Fits(1e30, "the job", "use less"); !fault.Is(err, fault.TooLarge) || jobs.Fits(1e8, "", "") != nil {
		t.Errorf("error = %v", err)
	}
}
