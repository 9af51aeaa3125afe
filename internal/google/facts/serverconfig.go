package facts

import (
	"slices"
	"time"

	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/finding/rule"
	"github.com/kfgke/kfgke/internal/manifest"
)

// ServerConfig is what GKE offers in one location, in the shape of its REST answer.
type ServerConfig struct {
	Channels              []Channel `json:"channels"`
	DefaultClusterVersion string    `json:"defaultClusterVersion,omitempty"`
	ValidMasterVersions   []string  `json:"validMasterVersions,omitempty"`
	ValidImageTypes       []string  `json:"validImageTypes,omitempty"`
	// SavedAt and Location are kfgke's own notes in a saved file.
	SavedAt  string `json:"kfgkeSavedAt,omitempty"`
	Location string `json:"kfgkeLocation,omitempty"`
	// Source says where the answer came from.
	Source string `json:"-"`
}

// Channel is one release channel's offer.
type Channel struct {
	Channel        string   `json:"channel"`
	DefaultVersion string   `json:"defaultVersion,omitempty"`
	ValidVersions  []string `json:"validVersions"`
}

// LoadServerConfig reads a saved answer, as JSON or as gcloud's YAML. The error is a finding.
func LoadServerConfig(path string) (*ServerConfig, error) {
	data, err := manifest.ReadFile(path, path)
	if err != nil {
		return nil, err
	}
	docs, err := manifest.Parse(path, data, new(finding.Log))
	if err != nil {
		return nil, err
	}
	config := &ServerConfig{Source: path}
	if len(docs) != 1 || manifest.NewObject(docs[0]).Root().Decode(config) != nil || len(config.Channels)+len(config.ValidMasterVersions) == 0 {
		return nil, finding.Errorf(rule.ServerConfigInvalid,
			"the file is not a GKE server config: it lists no channels and no validMasterVersions").
			At(finding.Pos{File: path, Line: 1}).WithFix("save one with: kfgke versions --project P --location L --save %s", path)
	}
	return config, nil
}

// Scheduled is what the embedded schedule expects each channel to offer, by minor.
func Scheduled(now time.Time) *ServerConfig {
	config := &ServerConfig{Source: "the embedded schedule of " + ScheduleDate(), SavedAt: ScheduleDate()}
	for _, name := range Channels {
		channel := Channel{Channel: name, ValidVersions: []string{}}
		for _, release := range slices.Backward(Schedule()) {
			ends := release.StandardEnds
			if name == "EXTENDED" {
				ends = release.ExtendedEnds
			}
			if passed(release.Available[name], now) && !passed(ends, now) {
				channel.ValidVersions = append(channel.ValidVersions, release.Minor)
			}
		}
		config.Channels = append(config.Channels, channel)
	}
	return config
}

// Channel finds a channel by name; its place in the list has changed over the years.
func (c *ServerConfig) Channel(name string) (Channel, bool) {
	i := slices.IndexFunc(c.Channels, func(channel Channel) bool { return channel.Channel == name })
	if i < 0 {
		return Channel{}, false
	}
	return c.Channels[i], true
}

// ChannelsWith names the channels that list a version, or a patch of it.
func (c *ServerConfig) ChannelsWith(version Version) []string {
	var names []string
	for _, name := range Channels {
		if channel, _ := c.Channel(name); Lists(channel.ValidVersions, version) {
			names = append(names, name)
		}
	}
	return names
}

// Lists reports whether a list holds a version, or one that the alias covers.
func Lists(versions []string, version Version) bool {
	return slices.ContainsFunc(versions, func(text string) bool {
		listed := ParseVersion(text)
		return listed != nil && listed.Compare(version) == 0
	})
}

// Minors lists the distinct minors of a list of versions, in its order.
func Minors(versions []string) []string {
	var minors []string
	for _, text := range versions {
		if version := ParseVersion(text); version != nil && !slices.Contains(minors, version.Minor()) {
			minors = append(minors, version.Minor())
		}
	}
	return minors
}
