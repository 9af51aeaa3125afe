package sandbox

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// NodeName is the node of the pods whose logs ServeLogs answers for.
const NodeName = "stand-in"

// ServeLogs stands in for a kubelet's log endpoint, which the real API server then calls.
func (s *Sandbox) ServeLogs(ctx context.Context, logOf func(pod string, previous bool) string) error {
	routes := http.NewServeMux()
	routes.HandleFunc("/containerLogs/{namespace}/{pod}/{container}", func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, logOf(r.PathValue("pod"), r.URL.Query().Get("previous") == "true"))
	})
	server := httptest.NewTLSServer(routes)
	s.closers = append(s.closers, server.Close)
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: NodeName}}
	node.Status.Addresses = []corev1.NodeAddress{{Type: corev1.NodeInternalIP, Address: "127.0.0.1"}}
	node.Status.DaemonEndpoints.KubeletEndpoint.Port = int32(server.Listener.Addr().(*net.TCPAddr).Port)
	_, err := s.Kubernetes.CoreV1().Nodes().Create(ctx, node, metav1.CreateOptions{})
	return err
}
