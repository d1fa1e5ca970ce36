package web

import (
	"net/http"
	"strings"
	"testing"
	"time"
)

func TestPractice(t *testing.T) {
	s := testServer(Options{})
	for request, want := range map[string]string{
		`{"size":3,"moves":["b2"]}`:                     `{"winner":"black","settled":true,"bridges":["b1","c1","a3","b3"]}`,
		`{"size":3,"moves":["a1"]}`:                     `{"winner":"white","move":"b2","settled":true}`,
		`{"size":3,"moves":["b1","a1","b2","a2","b3"]}`: `{"winner":"black","move":null,"bridges":[]}`,
		`{"size":3,"moves":["b2","a1","resign"]}`:       `{"winner":"white","move":null,"settled":false,"bridges":[]}`,
	} {
		wantFields(t, call(t, s, "POST /api/practice", request), want)
	}
}

func TestPracticeRefusals(t *testing.T) {
	s := testServer(Options{MaxTime: 20 * time.Millisecond})
	for _, c := range []struct {
		request, want string
		status        int
	}{
		{`{"game":"unlur"}`, "Hex only", http.StatusBadRequest},
		{`{"size":3,"moves":["b2","b2"]}`, "b2", http.StatusBadRequest},
		{`{"size":19}`, "too hard", http.StatusUnprocessableEntity},
	} {
		if w := send(s, "POST /api/practice", strings.NewReader(c.request)); w.Code != c.status || !strings.Contains(w.Body.String(), c.want) {
			t.Errorf("%s: %d %s", c.request, w.Code, w.Body)
		}
	}
}
