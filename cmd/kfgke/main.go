// Command kfgke provisions GKE clusters for Kubeflow from Git, through Config Connector.
package main

import (
	"os"

	"github.com/kfgke/kfgke/internal/cli"
)

func main() {
	os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
