// Package msanrt runs a sanitized kernel, and says where it went wrong and why.
package msanrt

import (
	"context"
	"errors"

	"github.com/clvalidate/clvalidate/rewriter"
)

// Run launches a kernel. Faults in the kernel are findings; the error is for a
// launch that does not fit the kernel, a budget or the device, and for cancellation.
func Run(ctx context.Context, program *rewriter.Sanitized, launch Launch, options Options) (*Result, error) {
	return nil, errors.New("no back end")
}
