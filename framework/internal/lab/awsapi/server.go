package awsapi

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"net/http"
	"regexp"
	"slices"
	"time"
)

// A handler returns the children of its answer's outermost element.
type handler func(call) ([]element, error)

// protocol is how one family of services wraps answers and spells its refusals.
type protocol struct {
	answer                     func(action string, body []element) element
	failure                    func(code, message element) element
	throttled, denied, expired string
}

var (
	plainAnswer = func(action string, body []element) element { return group(action+"Response", body...) }
	queryError  = func(code, message element) element { return group("ErrorResponse", group("Error", code, message)) }

	ec2Protocol = protocol{
		answer: plainAnswer,
		failure: func(code, message element) element {
			return group("Response", group("Errors", group("Error", code, message)))
		},
		throttled: "RequestLimitExceeded", denied: "UnauthorizedOperation", expired: "RequestExpired",
	}
	queryProtocol = protocol{
		answer: func(action string, body []element) element {
			return group(action+"Response", group(action+"Result", body...))
		},
		failure: queryError, throttled: "Throttling", denied: "AccessDenied", expired: "ExpiredToken",
	}
	route53Protocol = protocol{
		answer:    plainAnswer,
		failure:   queryError,
		throttled: "Throttling",
		denied:    "AccessDenied",
		expired:   "ExpiredToken",
	}
	s3Protocol = protocol{
		answer:    plainAnswer,
		failure:   func(code, message element) element { return group("Error", code, message) },
		throttled: "SlowDown", denied: "AccessDenied", expired: "ExpiredToken",
	}

	// queryServices tells the services that share the path "/" apart, by the version of their API.
	queryServices = map[string]map[string]handler{
		ec2Version:   ec2Actions(),
		"2012-06-01": classicELBActions,
		"2015-12-01": elbActions,
		"2010-05-08": iamActions,
		"2011-06-15": stsActions,
	}
	signature = regexp.MustCompile(`^AWS4-HMAC-SHA256 Credential=[^/]+/`)
)

const ec2Version = "2016-11-15"

// Handler serves every service of the account at one address.
func (a *Account) Handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /{$}", func(w http.ResponseWriter, r *http.Request) {
		action, version, wire := r.FormValue("Action"), r.FormValue("Version"), queryProtocol
		if version == ec2Version {
			wire = ec2Protocol
		}
		a.serve(wire, action, queryServices[version][action])(w, r)
	})
	for pattern, route := range route53Routes {
		mux.Handle(pattern, a.serve(route53Protocol, route.action, route.handle))
	}
	for pattern, route := range s3Routes {
		mux.Handle(pattern, a.serve(s3Protocol, route.action, route.handle))
	}
	mux.HandleFunc("PUT "+faultsPath, a.serveFaults)
	mux.HandleFunc("GET "+resourcesPath, func(w http.ResponseWriter, _ *http.Request) {
		_ = json.NewEncoder(w).Encode(a.Resources()) // The client has gone if this fails.
	})
	return mux
}

type route struct {
	action string
	handle handler
}

func (a *Account) serve(wire protocol, action string, handle handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, err := a.dispatch(wire, action, handle, r)
		answer := wire.answer(action, body)
		w.Header().Set("Content-Type", "text/xml")
		if err != nil {
			refusal, ok := errors.AsType[*apiError](err)
			if !ok {
				refusal = &apiError{"InvalidInput", err.Error()}
			}
			w.WriteHeader(http.StatusBadRequest)
			answer = wire.failure(field("Code", refusal.code), field("Message", refusal.message))
		}
		_ = xml.NewEncoder(w).Encode(answer) // The client has gone if this fails.
	}
}

func (a *Account) dispatch(wire protocol, action string, handle handler, r *http.Request) ([]element, error) {
	if err := r.ParseForm(); err != nil {
		return nil, err
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.requests++
	switch every := a.behaviour.ThrottleEvery; {
	case !signature.MatchString(r.Header.Get("Authorization")):
		return nil, &apiError{"MissingAuthenticationToken", "The request is not signed"}
	case a.faults.ExpiredCredentials:
		return nil, &apiError{wire.expired, "The security token included in the request is expired"}
	case slices.Contains(a.faults.Deny, action):
		return nil, &apiError{wire.denied, "You are not authorized to perform " + action}
	case every > 0 && a.requests%every == 0:
		return nil, &apiError{wire.throttled, "Rate exceeded"}
	case handle == nil:
		return nil, &apiError{"InvalidAction", "The lab does not serve " + action}
	}
	return handle(call{a, r, r.Form, time.Now().Add(-a.behaviour.Lag)})
}
