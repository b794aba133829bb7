package embedded

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clvalidate/clvalidate/internal/lang/target"
	"github.com/clvalidate/clvalidate/internal/runtime/cl"
	"github.com/clvalidate/clvalidate/internal/semantics/numeric"
	"github.com/clvalidate/clvalidate/internal/tool/channel"
)

// Launches are tested through the API, in package api and in cmd/clvalidate.

func TestAKernelSeesTheExtensionsThatTheHostIsTold(t *testing.T) {
	uuids := map[string]bool{}
	for _, name := range append(target.Names(), "") {
		var settings channel.Settings
		if name != "" {
			var err error
			settings.Target, err = target.Load(name, nil)
			require.NoError(t, err)
		}
		device := New(settings, 0)
		answers := device.Describe().Answers
		var source strings.Builder
		for _, extension := range target.All.Extensions {
			fmt.Fprintf(&source, "#if defined %s != %d\n#error %[1]s\n#endif\n", extension, numeric.Truth[uint64](answers.Has(cl.DeviceExtensions, extension)))
		}
		built := device.Compiler().Build(source.String(), "-cl-std="+target.Newest(device.target))
		assert.True(t, built.Succeeded, "%s: %s", name, built.Log)
		assert.Equal(t, answers[cl.DeviceUUIDKHR], New(settings, 1).Describe().Answers[cl.DeviceUUIDKHR])
		uuids[string(answers[cl.DeviceUUIDKHR])] = true
	}
	assert.Len(t, uuids, len(target.Names())+1)
}

func TestTheDeviceHasHalfOfTheMachinesMemoryAndAtLeast2GiB(t *testing.T) {
	for machine, want := range map[uint64]uint64{1 << 30: 2 << 30, 16 << 30: 8 << 30} {
		assert.Equal(t, want, New(channel.Settings{}, machine).Describe().Number(cl.DeviceGlobalMemSize))
	}
}
