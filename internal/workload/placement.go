// Package workload reads the pods that a job will make, and tells whether they fit the pools and got what they declared.
package workload

// Placement says which pools can run one role of a workload.
type Placement struct {
	Object   string   `json:"object"`
	Role     string   `json:"role"`
	Replicas int      `json:"replicas"`
	Pools    []string `json:"pools"`
}
