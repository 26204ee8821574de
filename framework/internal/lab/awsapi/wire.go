package awsapi

import (
	"encoding/xml"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/ocp-repro/ocp-repro/framework/aws"
)

// element is a piece of an XML answer. One without a name is left out.
type element struct {
	XMLName  xml.Name
	Text     string    `xml:",chardata"`
	Children []element `xml:",any"`
}

func group(name string, children ...element) element {
	e := element{XMLName: xml.Name{Local: name}}
	for _, child := range children {
		if child.XMLName.Local != "" {
			e.Children = append(e.Children, child)
		}
	}
	return e
}

func field(name, text string) element {
	if text == "" {
		return element{}
	}
	return element{XMLName: xml.Name{Local: name}, Text: text}
}

func each(resources []*Resource, render func(*Resource) element) []element {
	elements := make([]element, len(resources))
	for i, r := range resources {
		elements[i] = render(r)
	}
	return elements
}

type apiError struct{ code, message string }

func (e *apiError) Error() string { return e.code + ": " + e.message }

func notFound(kind aws.Kind, id string) error {
	return &apiError{aws.NotFoundCode(kind), fmt.Sprintf("The %s '%s' does not exist", kind, id)}
}

// call is one request, served under the account's lock.
type call struct {
	*Account
	request *http.Request
	form    url.Values
	// asOf is the moment that the call sees.
	asOf time.Time
}

// list returns a parameter given once, or numbered from 1.
func (c call) list(name string) []string {
	values := c.form[name]
	for i := 1; c.form.Has(name + "." + strconv.Itoa(i)); i++ {
		values = append(values, c.form.Get(name+"."+strconv.Itoa(i)))
	}
	return values
}

// visible returns the resources of a kind, or those with these IDs, which must all be there.
func (c call) visible(kind aws.Kind, ids ...string) ([]*Resource, error) {
	var all, asked []*Resource
	byID := map[string]*Resource{}
	for _, r := range c.resources {
		if r.Kind == kind && r.listed(c.asOf) {
			all, byID[r.ID] = append(all, r), r
		}
	}
	if len(ids) == 0 {
		return all, nil
	}
	for _, id := range ids {
		if byID[id] == nil {
			return nil, notFound(kind, id)
		}
		asked = append(asked, byID[id])
	}
	return asked, nil
}

func (c call) one(kind aws.Kind, id string) (*Resource, error) {
	found, err := c.visible(kind, id)
	if err != nil {
		return nil, err
	}
	return found[0], nil
}

func (c call) where(kind aws.Kind, keep func(*Resource) bool) []*Resource {
	var kept []*Resource
	for _, r := range c.resources {
		if r.Kind == kind && r.listed(c.asOf) && keep(r) {
			kept = append(kept, r)
		}
	}
	return kept
}

func (c call) remove(kind aws.Kind, ids ...string) error {
	for _, id := range ids {
		r, err := c.one(kind, id)
		if err != nil {
			return err
		}
		if err := c.delete(r); err != nil {
			return err
		}
	}
	return nil
}

// page cuts one page from a list. The token is a place in the account's history, so it outlasts deletions.
func (c call) page(all []*Resource, token string) (page []*Resource, next string) {
	from, _ := strconv.Atoi(strings.TrimPrefix(token, "page-")) // No token is the first page.
	for place, r := range c.resources {
		if len(all) == 0 || all[0] != r {
			continue
		}
		if all = all[1:]; place < from {
			continue
		}
		if size := c.behaviour.PageSize; size > 0 && len(page) == size {
			return page, "page-" + strconv.Itoa(place)
		}
		page = append(page, r)
	}
	return page, ""
}
