package inventory

import (
	"context"
	"crypto/rand"
	"errors"
	"strings"
	"time"

	"github.com/sethvargo/go-retry"
	coordinationv1 "k8s.io/api/coordination/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/finding/rule"
	"github.com/kfgke/kfgke/internal/kube"
)

const (
	// LeaseDuration is how long the lock outlives a holder that was killed.
	LeaseDuration = 15 * time.Second
	renewEvery    = LeaseDuration / 3
)

// ErrLockLost ends the context of a holder whose lock another run has taken.
var ErrLockLost = errors.New("another run took the lock")

// Lock is a held Lease.
type Lock struct {
	home  Home
	lease coordinationv1.Lease
	stop  context.CancelFunc
	done  chan struct{}
	// firstSeen is the version at which another holder was first seen.
	firstSeen string
}

// Acquire takes the inventory's lock. A holder that is alive is reported as soon as it renews;
// one that died is waited out. The returned context ends if the lock is lost.
func (i *Inventory) Acquire(ctx context.Context, holder string, waiting func(string)) (*Lock, context.Context, error) {
	lock := &Lock{home: i.Home, done: make(chan struct{})}
	holder += " [" + strings.ToLower(rand.Text()[:6]) + "]"
	lock.lease.TypeMeta = metav1.TypeMeta{APIVersion: kube.Leases.APIVersion, Kind: kube.Leases.Kind}
	lock.lease.Name, lock.lease.Namespace, lock.lease.Labels = i.Name(), i.Namespace, map[string]string{Label: i.ID}
	lock.lease.Spec = coordinationv1.LeaseSpec{
		HolderIdentity: &holder, LeaseDurationSeconds: new(int32(LeaseDuration.Seconds())),
		AcquireTime: new(metav1.NowMicro()),
	}
	backoff := retry.WithMaxDuration(2*LeaseDuration, retry.NewConstant(500*time.Millisecond))
	err := retry.Do(ctx, backoff, func(ctx context.Context) error { return lock.take(ctx, waiting) })
	if err != nil {
		return nil, ctx, err
	}
	held, lose := context.WithCancelCause(ctx)
	var renewing context.Context
	renewing, lock.stop = context.WithCancel(context.WithoutCancel(ctx))
	go lock.renew(renewing, lose)
	return lock, held, nil
}

// take is one try to get the lock.
func (l *Lock) take(ctx context.Context, waiting func(string)) error {
	current, err := l.home.Client.Get(ctx, kube.Leases, l.lease.Namespace, l.lease.Name)
	if err != nil {
		return err
	}
	l.lease.ResourceVersion = ""
	if current != nil {
		spec := kube.As[coordinationv1.Lease](current).Spec
		if remaining(spec) > 0 && *spec.HolderIdentity != *l.lease.Spec.HolderIdentity {
			return l.busy(spec, current.ResourceVersion, waiting)
		}
		l.lease.ResourceVersion = current.ResourceVersion
	}
	if err = l.save(ctx); apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) {
		return retry.RetryableError(err)
	}
	return err
}

// busy is worth another try only while the holder has not shown that it is alive.
func (l *Lock) busy(spec coordinationv1.LeaseSpec, version string, waiting func(string)) error {
	found := finding.Errorf(rule.Locked, "%s holds the lock on the inventory %q", *spec.HolderIdentity, l.home.ID).
		AsTemporary().WithFix("wait for that run to end; if it dies, the lock (Lease %s/%s) expires within %s",
		l.lease.Namespace, l.lease.Name, LeaseDuration)
	if l.firstSeen == "" {
		l.firstSeen = version
		waiting(*spec.HolderIdentity)
	}
	if version != l.firstSeen || remaining(spec) > 2*LeaseDuration {
		return found
	}
	return retry.RetryableError(found)
}

func remaining(spec coordinationv1.LeaseSpec) time.Duration {
	if spec.HolderIdentity == nil || *spec.HolderIdentity == "" || spec.RenewTime == nil || spec.LeaseDurationSeconds == nil {
		return 0
	}
	return time.Until(spec.RenewTime.Add(time.Duration(*spec.LeaseDurationSeconds) * time.Second))
}

func (l *Lock) save(ctx context.Context) error {
	l.lease.Spec.RenewTime = new(metav1.NowMicro())
	saved, err := l.home.Client.Save(ctx, kube.Leases, &l.lease)
	if err == nil {
		l.lease.ResourceVersion = saved.ResourceVersion
	}
	return err
}

// stillOurs reads the Lease, and returns it if it names this holder.
func (l *Lock) stillOurs(ctx context.Context) (*kube.Object, error) {
	current, err := l.home.Client.Get(ctx, kube.Leases, l.lease.Namespace, l.lease.Name)
	if current == nil {
		return nil, err
	}
	if holder := kube.As[coordinationv1.Lease](current).Spec.HolderIdentity; holder == nil || *holder != *l.lease.Spec.HolderIdentity {
		return nil, nil
	}
	return current, nil
}

func (l *Lock) renew(ctx context.Context, lose context.CancelCauseFunc) {
	defer close(l.done)
	ticker := time.NewTicker(renewEvery)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		if err := l.save(ctx); !apierrors.IsConflict(err) && !apierrors.IsNotFound(err) {
			continue // an outage is the wait's to report
		}
		// A renewal whose answer was lost conflicts with itself.
		if current, err := l.stillOurs(ctx); current != nil {
			l.lease.ResourceVersion = current.ResourceVersion
		} else if err == nil {
			lose(ErrLockLost)
			return
		}
	}
}

// Release frees the lock. If that fails, it expires.
func (l *Lock) Release(ctx context.Context) {
	l.stop()
	<-l.done
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), kube.DiagnosisTime) // an interrupt has ended ctx
	defer cancel()
	if current, _ := l.stillOurs(ctx); current != nil {
		_ = l.home.Discard(ctx, l.home.Client, current)
	}
}
