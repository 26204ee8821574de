package spec

import (
	"context"
	"fmt"
	"reflect"
	"strings"
	"time"

	"github.com/onsi/gomega/types"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/internal/subject"
	"github.com/ocp-repro/ocp-repro/framework/kube"
	"github.com/ocp-repro/ocp-repro/framework/match"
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
	// of names what the subject read.
	of []string
	// secret is set if the value has a Secret, and so must not be saved.
	secret bool
}

func see(ctx context.Context, looked any, matcher types.GomegaMatcher) (l look, err error) {
	read := reflect.ValueOf(looked)
	if read.Kind() != reflect.Func || read.Type().NumIn() != 1 || read.Type().NumOut() != 2 {
		return l, wait.Stop(fmt.Errorf("a subject is a func(context.Context) (T, error), not a %T", looked))
	}
	returned := read.Call([]reflect.Value{reflect.ValueOf(subject.Naming(ctx, &l.of))})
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

// observer looks at a subject again and again.
type observer struct {
	subject any
	matcher types.GomegaMatcher
	last    look
	// rightSince is when it first matched, or zero.
	rightSince time.Time
}

func (o *observer) look(ctx context.Context) (_ bool, err error) {
	if o.last, err = see(ctx, o.subject, o.matcher); o.last.matches && o.rightSince.IsZero() {
		o.rightSince = time.Now()
	}
	return o.last.matches, err
}

// sentence names the object, and says what the last look found and what was wanted.
func (o *observer) sentence() string {
	text := match.Sentence(o.matcher, o.last.value)
	if o.last.of != nil {
		text = strings.Join(o.last.of, ", ") + ": " + text
	}
	if text = brief(text); !o.last.matches && !o.rightSince.IsZero() {
		text += fmt.Sprintf("; it had been right for %s", time.Since(o.rightSince).Round(time.Second/10))
	}
	return text
}
