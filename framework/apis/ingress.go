package apis

// The names that the ingress operator gives things.
const (
	IngressOperatorNamespace = "openshift-ingress-operator"
	IngressNamespace         = "openshift-ingress"
	// RouterLabel names a router pod's IngressController, and RouterHashLabel its template.
	RouterLabel     = "ingresscontroller.operator.openshift.io/deployment-ingresscontroller"
	RouterHashLabel = "ingresscontroller.operator.openshift.io/hash"
	// DefaultIngress is the IngressController that every cluster has.
	DefaultIngress = "default"
)
