package verdict_test

import (
	"testing"

	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/finding/rule"
	"github.com/kfgke/kfgke/internal/verdict"
)

func TestAVerdictFollowsFromCausesAndNotFromTheirRules(t *testing.T) {
	lasting := finding.Errorf(rule.Timeout, "x")
	passing, warning := lasting.AsTemporary(), lasting.WithSeverity(finding.Warning)
	for i, c := range []struct{ got, want verdict.Verdict }{
		{verdict.StoppedBy(true, warning), verdict.Done},
		{verdict.StoppedBy(false, lasting), verdict.Refused},
		{verdict.StoppedBy(true, lasting), verdict.Failed},
		{verdict.StoppedBy(true, passing), verdict.Unfinished},
		{verdict.StoppedBy(false, passing, lasting), verdict.Refused},
		{verdict.OnCluster(warning, lasting), verdict.Failed},
		{verdict.OnCluster(lasting, passing), verdict.Unfinished},
		{verdict.Differs.OrLostOutput(false), verdict.Refused},
		{verdict.Done.OrLostOutput(true), verdict.Failed},
		{verdict.Unfinished.OrLostOutput(true), verdict.Unfinished},
	} {
		if c.got != c.want {
			t.Errorf("case %d: got %d, want %d", i, c.got, c.want)
		}
	}
}
