package facts

import (
	"maps"
	"regexp"
	"slices"
)

var (
	locationForm = regexp.MustCompile(`^([a-z]+-[a-z]+[0-9]+)(-[a-z]|-ai[0-9][a-z])?$`)
	// ProjectForm matches a project ID without a domain.
	ProjectForm = regexp.MustCompile(`^[a-z][-a-z0-9]{4,28}[a-z0-9]$`)
	// NameForm matches the characters of most Google Cloud names (RFC 1035).
	NameForm = regexp.MustCompile(`^[a-z]([-a-z0-9]*[a-z0-9])?$`)
)

// RegionOf returns the region of a zone or region, or "" if the text is neither.
func RegionOf(location string) string {
	if match := locationForm.FindStringSubmatch(location); match != nil {
		return match[1]
	}
	return ""
}

// IsZone reports whether a location has the form of a zone.
func IsZone(location string) bool {
	region := RegionOf(location)
	return region != "" && region != location
}

// Regions lists the known regions.
func Regions() []string { return slices.Sorted(maps.Keys(catalog().Regions)) }

// ZonesOf lists the ordinary zones of a known region.
func ZonesOf(region string) []string {
	var zones []string
	for _, letter := range catalog().Regions[region] {
		zones = append(zones, region+"-"+string(letter))
	}
	return zones
}

// InRegion keeps the zones that lie in a region.
func InRegion(zones []string, region string) []string {
	return slices.DeleteFunc(slices.Clone(zones), func(zone string) bool { return RegionOf(zone) != region })
}
