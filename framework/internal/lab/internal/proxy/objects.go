package proxy

import (
	"context"
	"net/http"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer/protobuf"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/ocp-repro/ocp-repro/framework/apis"
)

var protobufs = protobuf.NewSerializer(apis.Scheme, apis.Scheme)

// decode gives nil for a body that is no object. Kubernetes' own kinds travel as protobuf.
func decode(header http.Header, body []byte) *unstructured.Unstructured {
	object := &unstructured.Unstructured{}
	if !strings.HasPrefix(header.Get("Content-Type"), runtime.ContentTypeProtobuf) {
		if json.Unmarshal(body, &object.Object) != nil {
			return nil
		}
		return object
	}
	typed, kind, err := protobufs.Decode(body, nil, nil)
	if err == nil {
		object.Object, err = runtime.DefaultUnstructuredConverter.ToUnstructured(typed)
	}
	if err != nil {
		return nil
	}
	object.SetGroupVersionKind(*kind)
	return object
}

// get reads as the lab. It gives nil for what is not there.
func (s *server) get(ctx context.Context, path string) *unstructured.Unstructured {
	body, err := s.lab.Get().AbsPath(path).SetHeader("Accept", runtime.ContentTypeJSON).DoRaw(ctx)
	if err != nil {
		return nil
	}
	return decode(nil, body)
}
