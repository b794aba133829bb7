package collector

import (
	"runtime"
	"runtime/metrics"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func percent() uint64 {
	samples := []metrics.Sample{{Name: "/gc/gogc:percent"}}
	metrics.Read(samples)
	return samples[0].Value.Uint64()
}

func TestPaceFollowsTheLiveHeap(t *testing.T) {
	t.Setenv("GOGC", "50")
	before := percent()
	Tune()
	assert.Equal(t, before, percent(), "the user's setting stays")

	t.Setenv("GOGC", "")
	Tune()
	assert.EqualValues(t, 100*headroom/smallestHeap, percent())

	large := make([]byte, 8*largeHeadroom)
	assert.Eventually(t, func() bool {
		runtime.GC()
		return percent() == leastPercent
	}, time.Minute, 10*time.Millisecond)
	runtime.KeepAlive(large)
}
