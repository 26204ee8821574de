package report

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

// browser is one tab of headless Chromium, driven through the DevTools protocol on a pipe.
type browser struct {
	t        *testing.T
	requests *os.File
	replies  *bufio.Reader
	lastID   int
	session  string
	// events holds every event so far, as its method and parameters.
	events []string
}

type params map[string]any

func openBrowser(t *testing.T) *browser {
	program, err := exec.LookPath(cmp.Or(os.Getenv("REPRO_TEST_CHROMIUM"), "chromium"))
	if err != nil {
		t.Skip("needs chromium on PATH, or its path in REPRO_TEST_CHROMIUM")
	}
	cmd := exec.Command(program, "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND", "--window-size=1200,900",
		"--remote-debugging-pipe", "--user-data-dir="+t.TempDir())
	if os.Geteuid() == 0 {
		cmd.Args = append(cmd.Args, "--no-sandbox")
	}
	theirIn, requests, err := os.Pipe()
	must(t, err)
	replies, theirOut, err := os.Pipe()
	must(t, err)
	// With a pipe for its errors, Wait also waits for the children, which write to the profile.
	cmd.ExtraFiles, cmd.Stderr = []*os.File{theirIn, theirOut}, io.Discard
	must(t, cmd.Start())
	must(t, cmp.Or(theirIn.Close(), theirOut.Close(), replies.SetDeadline(time.Now().Add(5*time.Minute))))
	t.Cleanup(func() {
		_ = requests.Close() // Chromium ends with its pipe.
		_ = cmd.Wait()
	})
	b := &browser{t: t, requests: requests, replies: bufio.NewReader(replies)}
	tab := call[struct{ TargetID string }](b, "Target.createTarget", params{"url": "about:blank"})
	b.session = call[struct{ SessionID string }](b, "Target.attachToTarget", params{"targetId": tab.TargetID, "flatten": true}).SessionID
	for _, domain := range []string{"Page", "Runtime", "Network"} {
		b.do(domain+".enable", nil)
	}
	return b
}

type message struct {
	ID      int             `json:"id"`
	Session string          `json:"sessionId,omitempty"`
	Method  string          `json:"method"`
	Params  json.RawMessage `json:"params,omitempty"`
	Result  json.RawMessage `json:"result,omitempty"`
	Error   json.RawMessage `json:"error,omitempty"`
}

func (b *browser) await(wanted func(message) bool) message {
	b.t.Helper()
	for {
		data, err := b.replies.ReadBytes(0)
		must(b.t, err)
		var m message
		must(b.t, json.Unmarshal(data[:len(data)-1], &m))
		if m.Method != "" {
			b.events = append(b.events, m.Method+" "+string(m.Params))
		}
		if wanted(m) {
			return m
		}
	}
}

func (b *browser) send(method string, with params) {
	b.lastID++
	encoded, err := json.Marshal(with)
	must(b.t, err)
	request, err := json.Marshal(message{ID: b.lastID, Session: b.session, Method: method, Params: encoded})
	must(b.t, err)
	_, err = b.requests.Write(append(request, 0))
	must(b.t, err)
}

func call[T any](b *browser, method string, with params) (result T) {
	b.t.Helper()
	b.send(method, with)
	reply := b.await(func(m message) bool { return m.ID == b.lastID })
	if reply.Error != nil {
		b.t.Fatalf("%s: %s", method, reply.Error)
	}
	must(b.t, json.Unmarshal(reply.Result, &result))
	return result
}

func (b *browser) do(method string, with params) { call[struct{}](b, method, with) }

// show loads a document from a file.
func (b *browser) show(document string) {
	path := filepath.Join(b.t.TempDir(), "page.html")
	must(b.t, os.WriteFile(path, []byte(document), 0o600))
	b.events = nil
	b.send("Page.navigate", params{"url": "file://" + path})
	b.await(func(m message) bool { return m.Method == "Page.loadEventFired" })
}

// eval gives the value of an expression, in which $$(selector) lists elements of the page, be it framed or not.
func eval[T any](b *browser, format string, args ...any) T {
	b.t.Helper()
	reply := call[struct {
		Result           struct{ Value T }
		ExceptionDetails json.RawMessage
	}](b, "Runtime.evaluate", params{"returnByValue": true, "expression": `{ const $$ = s => [...(frames[0] ?? window).document.querySelectorAll(s)]; ` + fmt.Sprintf(format, args...) + ` }`})
	if reply.ExceptionDetails != nil {
		b.t.Fatalf("%s: %s", format, reply.ExceptionDetails)
	}
	return reply.Result.Value
}

func (b *browser) texts(selector string) []string {
	b.t.Helper()
	return eval[[]string](b, `$$(%q).map(node => node.textContent)`, selector)
}

// click presses the mouse on the first element that matches.
func (b *browser) click(selector string) {
	b.t.Helper()
	at := eval[[2]float64](b, `const node = $$(%q)[0]; node.scrollIntoView({block: "center"});
		const box = node.getBoundingClientRect(), frame = node.ownerDocument.defaultView.frameElement?.getBoundingClientRect() ?? {x: 0, y: 0};
		[frame.x + box.x + box.width / 2, frame.y + box.y + box.height / 2]`, selector)
	for _, kind := range []string{"mousePressed", "mouseReleased"} {
		b.do("Input.dispatchMouseEvent", params{"type": kind, "x": at[0], "y": at[1], "button": "left", "clickCount": 1})
	}
}
