package sandbox_test

import (
	"fmt"
	"os"
	"sync"
	"testing"

	"github.com/kfgke/kfgke/test/kit"
	"github.com/kfgke/kfgke/test/sandbox"
)

var (
	running *sandbox.Sandbox
	start   = sync.OnceValue(func() (err error) {
		running, err = sandbox.Start(sandbox.Options{})
		return err
	})
)

// sharedSandbox starts one sandbox for all tests. Each keeps to a namespace of its own.
func sharedSandbox(t *testing.T) *sandbox.Sandbox {
	kit.Tool(t, "kube-apiserver")
	kit.Tool(t, "etcd")
	kit.Must(t, start())
	return running
}

func TestMain(m *testing.M) {
	code := m.Run()
	if running != nil {
		if err := running.Stop(); err != nil {
			fmt.Fprintln(os.Stderr, err)
			code = 1
		}
	}
	os.Exit(code)
}
