package launch

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/clvalidate/clvalidate/internal/runtime/job"
	"github.com/clvalidate/clvalidate/msanrt"
)

// MaxWorkItems bounds one launch.
const MaxWorkItems = 1 << 32

// budget counts the bytes of a plan's arguments before they are allocated.
type budget struct{ limit, used int64 }

func newBudget(maxMemory int64) *budget {
	return &budget{limit: min(cmp.Or(maxMemory, msanrt.DefaultMaxMemory), math.MaxInt)}
}

func (b *budget) take(bytes uint64) error {
	if bytes > uint64(max(b.limit-b.used, 0)) {
		return b.exceeded()
	}
	b.used += int64(bytes)
	return nil
}

var errBudget = errors.New("the arguments need more than the limit")

func (b *budget) exceeded() error {
	return fmt.Errorf("%w of %d bytes, which --max-memory raises", errBudget, b.limit)
}

func checkWorkItems(global []uint64) error {
	if job.Product(global...) > MaxWorkItems {
		return fmt.Errorf("the launch has more than the limit of %d work-items", uint64(MaxWorkItems))
	}
	return nil
}
