// Command operator keeps the status of Widgets. It has six planted bugs, unless it is built with
// -ldflags '-X main.fixed=yes'. Three other values give fixes that repro verify must see through: with late it takes
// ten seconds to repaint a Widget, with relapse the old colour returns after five, and with lazy it drops the features
// that have the bugs.
package main

import (
	"context"
	"flag"
	"log"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/klog/v2"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/webhook"
)

var fixed string

func main() {
	certs, port := flag.String("certs", "", "the folder of tls.crt and tls.key"), flag.Int("port", 9443, "for webhooks")
	greeting := flag.String("greeting", "starting", "its first words")
	flag.Parse()
	log.Print(*greeting)
	ctrl.SetLogger(klog.NewKlogr())
	manager, err := ctrl.NewManager(ctrl.GetConfigOrDie(), ctrl.Options{
		Metrics:       server.Options{BindAddress: "0"},
		WebhookServer: webhook.NewServer(webhook.Options{Host: "127.0.0.1", Port: *port, CertDir: *certs}),
	})
	if err == nil {
		manager.GetWebhookServer().Register("/validate", &webhook.Admission{Handler: reconciler{}})
		err = ctrl.NewControllerManagedBy(manager).For(newWidget()).
			Complete(reconciler{manager.GetClient(), manager.GetAPIReader()})
	}
	if err == nil {
		err = manager.Start(ctrl.SetupSignalHandler())
	}
	log.Fatal(err)
}

func newWidget() *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: map[string]any{"apiVersion": "example.com/v1", "kind": "Widget"}}
}

type reconciler struct {
	client.Client
	direct client.Reader
}

func (reconciler) Handle(_ context.Context, request webhook.AdmissionRequest) webhook.AdmissionResponse {
	if strings.Contains(string(request.Object.Raw), `"colour":"plaid"`) {
		return webhook.Denied("plaid is no colour")
	}
	return webhook.Allowed("")
}

func (r reconciler) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	widget := newWidget()
	if err := r.Get(ctx, request.NamespacedName, widget); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	spec, _, _ := unstructured.NestedMap(widget.Object, "spec")
	old, _, _ := unstructured.NestedMap(widget.Object, "status")
	status := map[string]any{"observedGeneration": widget.GetGeneration(), "colour": spec["colour"]}
	if fixed == "" && old["colour"] != nil {
		status["colour"] = old["colour"] // It never changes again.
	}
	if size, _ := spec["size"].(int64); fixed == "" || size > 0 {
		status["share"] = 100 / size
	}
	if status["seen"] = old["seen"]; spec["timed"] == true && (fixed == "" || old["seen"] == nil) {
		status["seen"] = time.Now().Format(time.RFC3339Nano) // Each write brings the next.
	}
	if name, named := spec["secret"].(string); named && fixed == "" {
		log.Print(r.direct.List(ctx, &corev1.SecretList{}, client.InNamespace(request.Namespace)))
	} else if named && fixed != "lazy" {
		log.Print(r.direct.Get(ctx, client.ObjectKey{Namespace: request.Namespace, Name: name}, &corev1.Secret{}))
	}
	if note, noted := spec["note"].(string); noted && old["observedGeneration"] != widget.GetGeneration() {
		if err := r.file(ctx, request, note); err != nil && fixed != "" {
			return ctrl.Result{}, err
		} else if err != nil {
			log.Print(err) // The status goes on to say that this generation is done.
		}
	}
	var result ctrl.Result
	switch fixed {
	case "late", "relapse":
		status["colour"], result.RequeueAfter = paint(widget, spec["colour"]), time.Second/4
	case "lazy":
		status = map[string]any{"observedGeneration": widget.GetGeneration(), "colour": spec["colour"]}
		if old["colour"] != nil && widget.GetGeneration() > 1 {
			status["colour"] = "blue"
		}
	}
	widget.Object["status"] = status
	return result, r.Status().Update(ctx, widget)
}
