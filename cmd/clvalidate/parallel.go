package main

import (
	"iter"
	"runtime"
	"sync/atomic"
)

// inOrder applies work to the items on all cores, and yields the results in the items' order.
func inOrder[Item, Result any](items []Item, work func(Item) Result) iter.Seq[Result] {
	return func(yield func(Result) bool) {
		if len(items) == 1 {
			yield(work(items[0]))
			return
		}
		results := make([]chan Result, len(items))
		for i := range results {
			results[i] = make(chan Result, 1)
		}
		var next atomic.Int64
		defer next.Store(int64(len(items)))
		for range min(runtime.GOMAXPROCS(0), len(items)) {
			go func() {
				for i := next.Add(1) - 1; i < int64(len(items)); i = next.Add(1) - 1 {
					results[i] <- work(items[i])
				}
			}()
		}
		for _, result := range results {
			if !yield(<-result) {
				return
			}
		}
	}
}
