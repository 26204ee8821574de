package page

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
	t        testing.TB
	requests *os.File
	replies  *bufio.Reader
	lastID   int
	session  string
	// events holds every event so far, as its method and parameters.
	events []string
}

type params map[string]any

func openBrowser(t testing.TB) *browser {
	program, err := exec.LookPath(cmp.Or(os.Getenv("REPRO_TEST_CHROMIUM"), "chromium"))
	if err != nil {
		t.Skip("needs chromium on PATH, or its path in REPRO_TEST_CHROMIUM")
	}
	cmd := exec.Command(program, "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
		"--disable-background-networking", "--disable-component-update", "--disable-sync",
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--window-size=1200,900", "--remote-debugging-pipe",
		"--user-data-dir="+t.TempDir())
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
	b.session = call[struct{ SessionID string }](b, "Target.attachToTarget",
		params{"targetId": tab.TargetID, "flatten": true}).SessionID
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

// visit loads a URL afresh.
func (b *browser) visit(url string) {
	for _, to := range []string{"about:blank", url} {
		b.events = nil
		b.send("Page.navigate", params{"url": to})
		b.await(func(m message) bool { return m.Method == "Page.loadEventFired" })
	}
}

// show loads a document from a file.
func (b *browser) show(document string) {
	path := filepath.Join(b.t.TempDir(), "page.html")
	must(b.t, os.WriteFile(path, []byte(document), 0o600))
	b.visit("file://" + path)
}

func (b *browser) resize(width int) {
	b.t.Helper()
	b.do("Emulation.setDeviceMetricsOverride",
		params{"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": false})
	b.until(`innerWidth === %d`, width)
	b.settle()
}

// settle waits until the page has been drawn, and a frame has been fitted to it.
func (b *browser) settle() {
	b.t.Helper()
	b.until(`!frames[0] || frames[0].innerHeight === $$("#wrapper")[0].offsetHeight`)
	eval[bool](b, `new Promise(drawn => requestAnimationFrame(() => requestAnimationFrame(() => drawn(true))))`)
}

// until waits for an expression to become true.
func (b *browser) until(format string, args ...any) {
	b.t.Helper()
	condition := fmt.Sprintf(format, args...)
	if !eval[bool](b, `new Promise(done => {
		const end = Date.now() + 30e3,
			look = () => (%s) ? done(true) : Date.now() > end ? done(false) : setTimeout(look, 5);
		look();
	})`, condition) {
		b.t.Fatalf("never true: %s", condition)
	}
}

func (b *browser) press(key string, code int, text string) {
	for _, kind := range []string{"keyDown", "keyUp"} {
		b.do("Input.dispatchKeyEvent", params{"type": kind, "key": key, "windowsVirtualKeyCode": code, "text": text})
	}
}

// typeIn enters text where the focus is.
func (b *browser) typeIn(text string) { b.do("Input.insertText", params{"text": text}) }

// scheme is light or dark.
func (b *browser) scheme(name string) {
	b.do("Emulation.setEmulatedMedia", params{"features": []params{{"name": "prefers-color-scheme", "value": name}}})
}

// tabTo presses Tab until an element that matches has the focus.
func (b *browser) tabTo(selector string) {
	b.t.Helper()
	for tabs := 0; len(b.texts(selector+":focus")) == 0; tabs++ {
		if b.press("Tab", 9, ""); tabs > 15 {
			b.t.Fatalf("Tab does not reach %s", selector)
		}
	}
}

// pasted gives what the clipboard holds.
func (b *browser) pasted() string {
	eval[bool](b, `document.body.appendChild(document.createElement("textarea")).focus(); true`)
	b.do("Input.dispatchKeyEvent", params{"type": "keyDown", "commands": []string{"paste"}})
	return eval[string](b, `const field = document.querySelector("textarea"); field.remove(); field.value`)
}

// spoken gives the name that a screen reader gets for the first element that matches.
func (b *browser) spoken(selector string) string {
	b.t.Helper()
	node := call[struct{ Result struct{ ObjectID string } }](b, "Runtime.evaluate",
		params{"expression": fmt.Sprintf(`(frames[0] ?? window).document.querySelector(%q)`, selector)})
	type tree struct {
		Nodes []struct{ Name struct{ Value string } }
	}
	return call[tree](b, "Accessibility.getPartialAXTree",
		params{"objectId": node.Result.ObjectID, "fetchRelatives": false}).
		Nodes[0].Name.Value
}

// screenshot saves the window in the folder REPRO_TEST_SCREENSHOTS, if that is set.
func (b *browser) screenshot(name string) {
	if dir := os.Getenv("REPRO_TEST_SCREENSHOTS"); dir != "" {
		image := call[struct{ Data []byte }](b, "Page.captureScreenshot", nil)
		must(b.t, os.WriteFile(filepath.Join(dir, filepath.Base(b.t.Name())+"-"+name+".png"), image.Data, 0o600))
	}
}

// eval gives the value of an expression, in which $$(selector) lists elements of the page, be it framed or not.
func eval[T any](b *browser, format string, args ...any) T {
	b.t.Helper()
	reply := call[struct {
		Result           struct{ Value T }
		ExceptionDetails json.RawMessage
	}](b, "Runtime.evaluate", params{"returnByValue": true, "awaitPromise": true,
		"expression": `{ const $$ = s => [...(frames[0] ?? window).document.querySelectorAll(s)]; ` +
			fmt.Sprintf(format, args...) + ` }`})
	if reply.ExceptionDetails != nil {
		b.t.Fatalf("%s: %s", format, reply.ExceptionDetails)
	}
	return reply.Result.Value
}

func (b *browser) texts(selector string) []string {
	b.t.Helper()
	return eval[[]string](b, `$$(%q).map(node => node.textContent)`, selector)
}

// shown gives the text of each element that matches and is not hidden.
func (b *browser) shown(selector string) []string {
	b.t.Helper()
	return eval[[]string](b, `$$(%q).filter(node => node.checkVisibility()).map(node => node.textContent)`, selector)
}

// click presses the mouse on the first element that matches.
func (b *browser) click(selector string) {
	b.t.Helper()
	at := eval[[2]float64](b, `const node = $$(%q)[0]; node.scrollIntoView({block: "center"});
		const box = node.getBoundingClientRect(),
			frame = node.ownerDocument.defaultView.frameElement?.getBoundingClientRect() ?? {x: 0, y: 0};
		[frame.x + box.x + box.width / 2, frame.y + box.y + box.height / 2]`, selector)
	for _, kind := range []string{"mousePressed", "mouseReleased"} {
		b.do("Input.dispatchMouseEvent",
			params{"type": kind, "x": at[0], "y": at[1], "button": "left", "clickCount": 1})
	}
}
