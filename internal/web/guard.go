package web

import (
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

func setSecurityHeaders(h http.Header) {
	h.Set("Content-Security-Policy", "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "+
		"connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'")
	h.Set("Cross-Origin-Resource-Policy", "same-origin")
	h.Set("Referrer-Policy", "same-origin")
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("Cache-Control", "no-cache")
}

// admit keeps other web sites from using the server through a visitor's
// browser: directly (Origin), or by pointing a name of theirs at it (Host).
func (s *server) admit(r *http.Request) error {
	if name := (&url.URL{Host: r.Host}).Hostname(); !s.answersTo(name) {
		return refuse(http.StatusForbidden, "host %+.60q is not allowed: start the server with --allow-host to accept it", name)
	}
	if s.origins.Check(r) == nil {
		return nil
	}
	// A proxy that rewrites Host leaves its own name in Origin. A trusted origin
	// would need the proxy's scheme and port, which Hosts does not give.
	origin := r.Header.Get("Origin")
	if from, err := url.Parse(origin); err == nil && s.isListed(from.Hostname()) {
		return nil
	}
	return refuse(http.StatusForbidden, "origin %+.60q is not allowed: only the server's own page may call it", origin)
}

func (s *server) answersTo(name string) bool {
	address, err := netip.ParseAddr(name)
	isAddress := err == nil
	return isAddress && (address.IsLoopback() || s.Public) || strings.EqualFold(name, "localhost") || s.isListed(name)
}

func (s *server) isListed(name string) bool {
	return name != "" && slices.ContainsFunc(s.Hosts, func(host string) bool { return strings.EqualFold(host, name) })
}
