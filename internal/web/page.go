package web

import (
	"cmp"
	"embed"
	"io/fs"
	"net/http"
	"path"
	"strings"
)

//go:embed page
var pageFiles embed.FS

// mediaTypes stands in for package mime, which on Windows believes the
// registry. A script that it calls text/plain does not run.
var mediaTypes = map[string]string{
	".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml", ".json": "application/json",
}

func (s *server) page(w http.ResponseWriter, r *http.Request) error {
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		return wrongMethod(w, r, http.MethodGet)
	}
	name := cmp.Or(strings.TrimPrefix(r.URL.Path, "/"), "index.html")
	content, err := fs.ReadFile(pageFiles, "page/"+name)
	if err != nil {
		return refuse(http.StatusNotFound, "no such page: %+.60q", r.URL.Path)
	}
	w.Header().Set("Content-Type", mediaTypes[path.Ext(name)]+"; charset=utf-8")
	_, _ = w.Write(content) // it fails only if the client has left
	return nil
}
