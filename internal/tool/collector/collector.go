// Package collector paces Go's garbage collector, for the command and the library. Both have little
// that is live and much that is short-lived, so by default they would collect every few megabytes.
package collector

import (
	"os"
	"runtime"
	"runtime/debug"
)

const (
	// headroom is how much may be allocated between collections while little is live.
	headroom = 32 << 20
	// smallestHeap is the runtime's own goal for a small heap at 100 percent.
	smallestHeap = 4 << 20
	// A large heap grows by largeHeadroom, or by leastPercent if that is more: its peak matters more than the time to collect it.
	largeHeadroom = 64 << 20
	leastPercent  = 25
)

// Tune spares a short run every collection, and a long one most.
func Tune() {
	if os.Getenv("GOGC") == "" {
		pace(0)
	}
}

// pace sets the collector for so many live bytes, and again after the next collection.
func pace(live uint64) {
	live = max(live, smallestHeap)
	percent := max(leastPercent, 100*min(max(live, headroom), largeHeadroom)/live)
	debug.SetGCPercent(int(percent))
	runtime.AddCleanup(new(*byte), func(struct{}) {
		// Package runtime/metrics has the live bytes as they are, but would slow every start.
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		pace(stats.NextGC * 100 / (100 + percent))
	}, struct{}{})
}
