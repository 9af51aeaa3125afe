package kube

import (
	"context"
	"time"

	"github.com/sethvargo/go-retry"
)

// Briefly repeats a step for up to five seconds while it fails in a way that a moment mends,
// such as a controller's write in between, or a CRD that is not yet served.
func Briefly(ctx context.Context, passes func(error) bool, try func(context.Context) error) error {
	backoff := retry.WithMaxRetries(20, retry.NewConstant(250*time.Millisecond))
	return retry.Do(ctx, backoff, func(ctx context.Context) error {
		err := try(ctx)
		if err != nil && passes(err) {
			return retry.RetryableError(err)
		}
		return err
	})
}
