// Package cli is the command line: flags in, one document and an exit code out.
package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	"k8s.io/klog/v2"

	"github.com/kfgke/kfgke/internal/engine/apply"
	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/finding/rule"
	"github.com/kfgke/kfgke/internal/google/api"
	"github.com/kfgke/kfgke/internal/manifest"
	"github.com/kfgke/kfgke/internal/report"
)

// The exit codes, a public contract.
const (
	exitDone        = 0
	exitRefused     = 1
	exitChanges     = 2
	exitFailed      = 3
	exitUnfinished  = 4
	exitInterrupted = 130
)

var exitCodes = map[apply.Result]int{apply.Done: exitDone, apply.Refused: exitRefused, apply.Failed: exitFailed, apply.Unfinished: exitUnfinished}

var errInterrupted = errors.New("the run was interrupted")

// app is one run of the program.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	flags          flags
	doc            report.Document
	// results prints to stdout and notes to stderr.
	results, notes *report.Printer
	// printed counts the findings that are already on the screen.
	printed int
	// budget bounds the lines of the findings that are yet to be printed.
	budget int
	// closing prints the text that follows the findings.
	closing func(*report.Printer)
	// ownsStdout is set by a command whose output another program reads.
	ownsStdout bool
	// waited is set once the command has begun to write or wait, so that there is something to resume.
	waited bool
	// ran is set once a command's own code runs; help and completion never set it.
	ran bool

	google   *api.Client
	noGoogle string
}

// Main runs the program and returns its exit code.
func Main(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	klog.SetLogger(logr.Discard()) // client-go's own lines would break the bounds and the live view
	// A panic in another goroutine then ends by a signal, not with 2, which means "changes".
	debug.SetTraceback("crash")
	ctx, stop := interruptible()
	defer stop()
	a := &app{stdin: stdin, stdout: stdout, stderr: stderr, budget: report.CheckLines}
	a.openPrinters()
	root := a.root()
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	command, err := root.ExecuteContextC(ctx)
	if err != nil {
		a.flags.recover(args)
		a.doc.Command = command.Name()
		message, near, hasNear := strings.Cut(err.Error(), "Did you mean this?")
		found := usage("%s", strings.TrimSpace(message)).WithFix("see `%s --help`", command.CommandPath())
		if hasNear {
			found = found.WithFix("did you mean %s?", strings.Join(strings.Fields(near), " or "))
		}
		a.doc.ExitCode = a.refuse(found)
	} else if !a.ran {
		return exitDone
	}
	if errors.Is(context.Cause(ctx), errInterrupted) && a.doc.ExitCode != exitDone {
		a.interrupted(args)
	}
	return a.finish()
}

// interruptible ends the context at the first signal. A second one kills the process.
func interruptible() (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(context.Background())
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		select {
		case <-signals:
			cancel(errInterrupted)
		case <-ctx.Done():
		}
		signal.Stop(signals)
	}()
	return ctx, func() { cancel(nil) }
}

func (a *app) interrupted(args []string) {
	a.doc.ExitCode = exitInterrupted
	found := finding.Errorf(rule.Interrupted, "interrupted before anything was changed")
	if a.waited {
		found = finding.Errorf(rule.Interrupted, "interrupted; Config Connector goes on with what was written").
			WithFix("to resume, run `kfgke %s` again; `kfgke status` shows the state", a.doc.Command)
		if strings.Contains(strings.Join(args, " "), "--plan") {
			found.Fix += "; a saved plan must be made again"
		}
	}
	a.add(found)
}

// action adapts a command's function: it validates the shared flags, bounds the run and survives a panic.
func (a *app) action(run func(ctx context.Context, args []string) int) func(*cobra.Command, []string) {
	return func(command *cobra.Command, args []string) {
		a.ran, a.doc.Command = true, command.Name()
		defer func() {
			if cause := recover(); cause != nil {
				a.add(finding.Errorf(rule.RunFailed, "kfgke has a bug: %v", cause).WithDetail(string(debug.Stack())).WithFix("report it with this output"))
				if a.doc.ExitCode = exitRefused; a.waited {
					a.doc.ExitCode = exitUnfinished
				}
			}
		}()
		if faults := a.flags.validate(); len(faults) > 0 {
			a.doc.ExitCode = a.refuse(faults...)
			return
		}
		a.openPrinters()
		ctx, cancel := withDeadline(command.Context(), a.flags.timeout)
		defer cancel()
		a.doc.ExitCode = run(ctx, args)
	}
}

func (a *app) add(findings ...finding.Finding) { a.doc.Add(finding.Log{Findings: findings}) }

func (a *app) refuse(findings ...finding.Finding) int {
	a.add(findings...)
	return exitRefused
}

// failWith reports an error that may already be a finding.
func (a *app) failWith(err error) int { return a.stopAt(manifest.AsFinding(err)) }

// stopAt tells a server that is away from a call that is at fault.
func (a *app) stopAt(cause finding.Finding) int {
	a.add(cause)
	if cause.Rule == rule.ClusterUnavailable || cause.Rule == rule.GoogleUnavailable {
		return exitUnfinished
	}
	return exitRefused
}

func (a *app) failed() bool { return a.doc.Count(finding.Error) > 0 }

func usage(format string, args ...any) finding.Finding {
	return finding.Errorf(rule.Usage, format, args...)
}
