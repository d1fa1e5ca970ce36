package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

// The site itself is tested in a browser, by TestStaticSite in web/browsertest.

func TestOtherPeoplesFoldersAreRefused(t *testing.T) {
	for _, test := range []struct {
		files fstest.MapFS
		ok    bool
	}{
		{fstest.MapFS{}, true},
		{fstest.MapFS{".git/HEAD": {}}, true},
		{fstest.MapFS{program: {}, "index.html": {}, "CNAME": {}}, true},
		{fstest.MapFS{"index.html": {}}, false},
	} {
		folder := t.TempDir()
		if err := os.CopyFS(folder, test.files); err != nil {
			t.Fatal(err)
		}
		if err := checkFolder(folder); (err == nil) != test.ok {
			t.Errorf("%v: %v", test.files, err)
		}
		if err := checkFolder(filepath.Join(folder, "new")); err != nil {
			t.Error(err)
		}
	}
	if checkFolder("main.go") == nil {
		t.Error("a file was taken for a folder")
	}
}

func TestEveryPageNamesTheEngine(t *testing.T) {
	files := site{}
	if err := files.addPage(os.DirFS("../../internal/web/page")); err != nil || files["index.html"] == nil {
		t.Fatalf("%d files: %v", len(files), err)
	}
	for name, content := range files {
		if page := string(content); filepath.Ext(name) == ".html" && strings.Contains(page, "<script") && !strings.Contains(page, head) {
			t.Errorf("%s would look for a server", name)
		}
	}
}

func TestAnyChangeMakesANewServiceWorker(t *testing.T) {
	before, after := site{"a.js": []byte("1")}, site{"a.js": []byte("2")}
	before.listInServiceWorker()
	after.listInServiceWorker()
	if string(before[serviceWorker]) == string(after[serviceWorker]) {
		t.Error("browsers would keep the old a.js for ever")
	}
}
