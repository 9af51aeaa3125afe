package cli

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/finding/rule"
	"github.com/kfgke/kfgke/internal/manifest"
	"github.com/kfgke/kfgke/internal/report"
	"github.com/kfgke/kfgke/internal/source/revision"
)

// terminal returns a stream's descriptor if it is a terminal.
func terminal(stream any) (int, bool) {
	file, ok := stream.(*os.File)
	if !ok {
		return 0, false
	}
	return int(file.Fd()), term.IsTerminal(int(file.Fd()))
}

func (a *app) openPrinters() {
	inGitLab := os.Getenv("GITLAB_CI") == "true"
	sources := map[string][]byte{}
	open := func(out io.Writer) *report.Printer {
		_, isTerminal := terminal(out)
		color := isTerminal && os.Getenv("TERM") != "dumb" && os.Getenv("NO_COLOR") == ""
		return &report.Printer{Out: out, Color: color, Sections: inGitLab, Verbose: a.flags.verbose, Sources: sources}
	}
	a.results, a.notes = open(a.stdout), open(a.stderr)
	a.results.Secrets, a.notes.Secrets = &a.doc.Secrets, &a.doc.Secrets
}

// text returns the printer for what a person reads.
func (a *app) text() *report.Printer {
	if a.flags.output != outputText || a.ownsStdout {
		return a.notes
	}
	return a.results
}

func (a *app) progress() *report.Progress {
	progress := &report.Progress{Printer: a.notes}
	if fd, isTerminal := terminal(a.stderr); isTerminal && os.Getenv("TERM") != "dumb" {
		progress.Size = func() (int, int) {
			if width, height, err := term.GetSize(fd); err == nil && width > 0 && height > 0 {
				return width, height
			}
			return 80, 24
		}
	}
	return progress
}

// printFindings prints the findings that are not yet on the screen.
func (a *app) printFindings() {
	a.text().Findings(a.doc.Findings[a.printed:], a.budget)
	a.printed = len(a.doc.Findings)
}

// finish writes the reports and the result, and returns the exit code.
func (a *app) finish() int {
	a.writeReports()
	var err error
	switch a.flags.output {
	case outputJSON:
		err = report.JSON(a.stdout, &a.doc)
	case outputMarkdown:
		err = report.Markdown(a.stdout, &a.doc)
	default:
		a.printFindings()
		if a.doc.ExitCode != exitRefused || a.doc.Command == "check" {
			a.text().Skipped(a.doc.Skipped)
		}
		if a.closing != nil {
			a.closing(a.text())
		}
	}
	if err != nil {
		a.notes.Line("kfgke: cannot write the result: %v", err)
		return max(a.doc.ExitCode, exitRefused)
	}
	return a.doc.ExitCode
}

func (a *app) writeReports() {
	if len(a.flags.reports) > 0 && a.doc.Root == "" {
		a.doc.Root = revision.Root(".")
	}
	for _, pair := range a.flags.reports {
		kind, file, _ := strings.Cut(pair, "=")
		var data bytes.Buffer
		err := report.Writers[kind](&data, &a.doc)
		if err == nil {
			err = a.writeFile(file, data.Bytes())
		}
		if err == nil {
			continue
		}
		a.add(manifest.Unwritable(file, err))
		if a.doc.ExitCode == exitDone || a.doc.ExitCode == exitChanges {
			if a.doc.ExitCode = exitRefused; a.waited { // 1 would say that nothing was changed
				a.doc.ExitCode = exitFailed
			}
		}
	}
}

// writeFile writes a file that the user named. A device or a link, such as /dev/stdout, is written through.
func (a *app) writeFile(path string, data []byte) error {
	if target, err := os.Stat(path); err == nil {
		for name := range a.results.Sources {
			if source, err := os.Stat(name); err == nil && os.SameFile(source, target) {
				return errors.New("it is part of the source")
			}
		}
	}
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return os.WriteFile(path, data, 0o644)
	}
	return manifest.WriteFile(path, data)
}

// confirm asks for one of the answers at a terminal. Without one, only --yes will do.
func (a *app) confirm(ctx context.Context, question string, answers ...string) bool {
	if _, isTerminal := terminal(a.stdin); !isTerminal {
		a.add(finding.Errorf(rule.NotConfirmed, "there is no terminal to confirm at, so nothing was changed").WithFix("pass --yes"))
		return false
	}
	_, _ = io.WriteString(a.stderr, report.Clean(question)+" ")
	typed := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(a.stdin).ReadString('\n')
		typed <- strings.TrimSpace(line)
	}()
	select {
	case answer := <-typed:
		for _, wanted := range answers {
			if strings.EqualFold(answer, wanted) {
				return true
			}
		}
	case <-ctx.Done():
		a.notes.Line("")
	}
	a.add(finding.Errorf(rule.NotConfirmed, "not confirmed, so nothing was changed").WithFix("answer %q to go on", answers[0]))
	return false
}
