package spec

import (
	"context"
	"fmt"
	"reflect"

	"github.com/onsi/gomega/types"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/kube"
	"github.com/ocp-repro/ocp-repro/framework/wait"
	"github.com/ocp-repro/ocp-repro/internal/redact"
)

// A subject is what Eventually takes too: a function of a context that returns a value and an error.

// look is one reading of a subject.
type look struct {
	value   any
	matches bool
	// why is the matcher's message if it does not match.
	why string
	// secret is set if the value has a Secret, and so must not be saved.
	secret bool
}

func see(ctx context.Context, subject any, matcher types.GomegaMatcher) (l look, err error) {
	read := reflect.ValueOf(subject)
	if read.Kind() != reflect.Func || read.Type().NumIn() != 1 || read.Type().NumOut() != 2 {
		return l, wait.Stop(fmt.Errorf("a subject is a func(context.Context) (T, error), not a %T", subject))
	}
	returned := read.Call([]reflect.Value{reflect.ValueOf(ctx)})
	if err, failed := returned[1].Interface().(error); failed {
		return l, err
	}
	l.value = returned[0].Interface()
	l.secret = learnSecrets(l.value)
	if l.matches, err = matcher.Match(l.value); isMistake(err) {
		return l, wait.Stop(err)
	} else if err == nil && !l.matches {
		l.why = brief(whyNot(matcher, l.value))
	}
	return l, err
}

// learnSecrets has the data of any Secret in a value masked from now on, as a matcher's message may quote it.
func learnSecrets(value any) (found bool) {
	var objects []runtime.Object
	switch value := value.(type) {
	case client.ObjectList:
		objects, _ = meta.ExtractList(value)
	case []client.Object:
		for _, object := range value {
			objects = append(objects, object)
		}
	case []corev1.Secret:
		return learnSecrets(&corev1.SecretList{Items: value})
	case corev1.Secret:
		objects = append(objects, &value)
	}
	if one, ok := value.(client.Object); ok {
		objects = append(objects, one)
	}
	for _, object := range objects {
		for _, content := range kube.SecretData(object) {
			redact.Learn("token", content)
			found = true
		}
	}
	return found
}
