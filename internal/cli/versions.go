package cli

import (
	"context"
	"encoding/json"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/kfgke/kfgke/internal/driver/kcc"
	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/google/facts"
	"github.com/kfgke/kfgke/internal/manifest"
	"github.com/kfgke/kfgke/internal/report"
	"github.com/kfgke/kfgke/internal/source/config"
)

type versionsFlags struct{ project, location, save string }

func (a *app) versionsCommand() *cobra.Command {
	var own versionsFlags
	command := &cobra.Command{
		Use:   "versions [PATH]",
		Short: "Print what each release channel offers",
		Long: `Print the versions from --server-config; else from GKE, given credentials and a project and location (or a PATH with a cluster);
else from the embedded release schedule.`,
		Example: `  kfgke versions
  kfgke versions --project demo-project --location us-central1-a --save server-config.json`,
		Run: a.action(func(ctx context.Context, args []string) int { return a.runVersions(ctx, args, own) }),
	}
	command.Flags().StringVar(&own.project, "project", "", "the project `ID` to ask GKE about")
	command.Flags().StringVar(&own.location, "location", "", "the `zone` or region to ask GKE about")
	command.Flags().StringVar(&own.save, "save", "", "save GKE's answer to this `file`, for --server-config")
	return command
}

func (a *app) runVersions(ctx context.Context, args []string, own versionsFlags) int {
	if _, err := os.Stat(config.FileName); (err == nil || len(args)+len(a.flags.files) > 0) && own.project == "" && own.location == "" {
		source := a.load(a.paths(args)[0])
		if source.Incomplete {
			a.doc.Add(source.Log)
			return exitRefused
		}
		set := kcc.NewSet(source.Objects)
		for _, cluster := range set.OfKind(kcc.KindCluster) {
			own.project, own.location = set.Project(cluster), cluster.At("spec.location").Text()
		}
	}
	offered, err := a.serverConfig(ctx, own)
	if err != nil {
		return a.failWith(err)
	}
	versions := &report.Versions{}
	if offered == nil {
		offered, versions.Schedule = facts.Scheduled(time.Now()), facts.Schedule()
		offered.SavedAt = facts.ScheduleDate()
	}
	versions.Source, versions.Channels, versions.AsOf = offered.Source, offered.Channels, offered.SavedAt[:min(len(offered.SavedAt), len(time.DateOnly))]
	if date, err := time.Parse(time.DateOnly, versions.AsOf); err == nil {
		versions.AgeDays = int(time.Since(date).Hours() / 24)
	}
	a.doc.Versions, a.closing = versions, func(p *report.Printer) { printVersions(p, versions) }
	if own.save == "" {
		return exitDone
	}
	data, err := json.MarshalIndent(offered, "", "  ")
	if err == nil {
		err = a.writeFile(own.save, append(data, '\n'))
	}
	if err != nil {
		return a.refuse(manifest.Unwritable(own.save, err))
	}
	a.doc.Files = []string{own.save}
	return exitDone
}

// serverConfig returns nil where only the schedule is at hand.
func (a *app) serverConfig(ctx context.Context, own versionsFlags) (*facts.ServerConfig, error) {
	if a.flags.serverConfig != "" {
		return facts.LoadServerConfig(a.flags.serverConfig)
	}
	if own.project == "" || own.location == "" {
		if own.save != "" || own.project != "" {
			return nil, usage("asking GKE needs a project and a location").WithFix("pass --project and --location")
		}
		return nil, nil
	}
	if err := a.needGoogle(ctx, "asking GKE"); err != nil {
		if own.save != "" || a.flags.gcp == "on" {
			return nil, err
		}
		a.doc.Skipped = append(a.doc.Skipped, finding.Skipped{Check: "GKE's server config", Reason: a.noGoogle})
		return nil, nil
	}
	offered, err := a.google.ServerConfig(ctx, own.project, own.location)
	if err != nil {
		return nil, googleFault("read GKE's server config", err)
	}
	offered.SavedAt, offered.Location = time.Now().UTC().Format(time.DateOnly), own.location
	return offered, nil
}

func printVersions(p *report.Printer, versions *report.Versions) {
	rows := [][]string{{"CHANNEL", "MINOR VERSIONS", "DEFAULT"}}
	for _, channel := range versions.Channels {
		offered := facts.Minors(channel.ValidVersions)
		if p.Verbose {
			offered = channel.ValidVersions
		}
		rows = append(rows, []string{channel.Channel, strings.Join(offered, " "), channel.DefaultVersion})
	}
	p.Table(rows)
	if versions.AsOf == "" {
		p.Line("From %s, which does not say how old it is.", versions.Source)
	} else {
		p.Line("From %s, %s old.", versions.Source, finding.Plural(versions.AgeDays, "day"))
	}
	if versions.Schedule != nil {
		p.Line("For what GKE offers today, pass --project and --location with Google credentials.")
	}
}
