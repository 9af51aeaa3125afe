package rules

import (
	"regexp"

	"github.com/kfgke/kfgke/internal/finding/rule"
	"github.com/kfgke/kfgke/internal/google/facts"
	"github.com/kfgke/kfgke/internal/manifest"
)

var keyLocation = regexp.MustCompile(`projects/[^/]+/locations/([^/]+)/keyRings/`)

// encryptionKeys warns of a Cloud KMS key in another region than what it encrypts.
func encryptionKeys(c *checker, o *manifest.Object) {
	region := facts.RegionOf(o.At("spec.location").Text())
	for _, path := range []string{"spec.databaseEncryption.keyName", "spec.nodeConfig.bootDiskKMSCryptoKeyRef.external"} {
		key := o.At(path)
		// Disks also take global and multi-region keys, whose locations are no region's name.
		if match := keyLocation.FindStringSubmatch(key.Text()); match != nil && region != "" &&
			facts.RegionOf(match[1]) != "" && facts.RegionOf(match[1]) != region {
			c.Add(key.Warnf(rule.InvalidLocation, "the key is in %s, and must be in the cluster's region", match[1]).
				WithFix("use a key ring in %s", region))
		}
	}
}
