package browsertest

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"hexane/record"
)

var samples = flag.String("records", "", "a pattern of more record files for TestRecordsComeBackWhole")

func (p *tab) insert(text string) {
	p.Helper()
	if _, err := chromedp.Call(p.ctx, input.InsertText, input.InsertTextParams{Text: text}); err != nil {
		p.Fatal(err)
	}
}

func (p *tab) load(text string) {
	p.Helper()
	p.use("#load")
	p.use("#load-text")
	p.insert(text)
	p.use("#load-submit")
}

func (p *tab) paste(text string) {
	p.Helper()
	eval[chromedp.Void](p, `{
		const clipboardData = new DataTransfer();
		clipboardData.setData('text/plain', %q);
		document.body.dispatchEvent(new ClipboardEvent('paste', {clipboardData, bubbles: true}));
	}`, text)
}

func (p *tab) file(content string) string {
	p.Helper()
	path := filepath.Join(p.TempDir(), "game.sgf")
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		p.Fatal(err)
	}
	return path
}

func (p *tab) drop(path string) {
	p.Helper()
	for _, kind := range []input.DispatchDragEventType{"dragEnter", "dragOver", "drop"} {
		data := &input.DragData{Items: []*input.DragDataItem{}, Files: []string{path}, DragOperationsMask: 1}
		if _, err := chromedp.Call(p.ctx, input.DispatchDragEvent, input.DispatchDragEventParams{Type: kind, X: 300, Y: 300, Data: data}); err != nil {
			p.Fatal(err)
		}
	}
}

// download returns the file that the page saves.
func (p *tab) download() string {
	p.Helper()
	folder := p.TempDir()
	saving := cdpbrowser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: folder}
	if _, err := chromedp.CallBrowser(p.ctx, cdpbrowser.SetDownloadBehavior, saving); err != nil {
		p.Fatal(err)
	}
	p.use("#download")
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if names, _ := filepath.Glob(filepath.Join(folder, "*.sgf")); len(names) > 0 {
			if saved, _ := os.ReadFile(names[0]); len(saved) > 0 {
				return string(saved)
			}
		}
	}
	p.Fatalf("nothing was saved; the page says %q", p.text("#notice-text"))
	return ""
}

func flat(sgf string) string { return strings.ReplaceAll(sgf, "\n", "") }

func TestRecordsComeBackWhole(t *testing.T) {
	p := open(t, "")
	paths, _ := filepath.Glob(*samples)
	for _, sgf := range []string{
		`(;GM[11]SZ[5]PB[<img src=x onerror=alert(1)>]PW[a&b=c]RE[W+F]XY[1][2]GC[two
			lines \] é]AB[a1]AW[b1]PL[W]C[root];W[c3]LB[a1:x][c3:1]BL[12.5];C[alone];AE[a1]B[d2]PL[B]N[three steps]
			(;B[e1]C[one];W[forfeit])(;B[e1]C[the same move again])(;C[only a remark])(;;B[b4]))`,
		`(;GM[11]SZ[7]HXV[1]HXG[unlur:4]PB[` + strings.Repeat("long ", 30) + `];B[d4];W[pass](;)(;W[a4]))`,
	} {
		paths = append(paths, p.file(sgf))
	}
	for _, path := range paths {
		rec, err := record.ReadFile(path, record.Options{})
		if err != nil {
			t.Fatal(err)
		}
		eval[chromedp.Void](p, "location.hash = 'size=1'")
		p.await(`#board[data-shape="hex 1"]`)
		p.drop(path)
		p.await(`#board:not([data-shape="hex 1"])`)
		p.settle()
		p.do(chromedp.Reload())
		if got, want := p.download(), rec.SGF(); got != want {
			t.Errorf("%s came back as\n%s, want\n%s", path, got, want)
		}
		t.Log(filepath.Base(path))
	}
}

func TestCommentsAndDetails(t *testing.T) {
	withEachHand(t, "", func(p *tab) {
		p.load(`(;GM[11]SZ[5]PB[<b>Ada]PW[Bo]US[someone];B[c3]C[The <i>centre</i>];W[b4]LB[d2:A]TR[c3]C[Too slow.])`)
		p.awaitText(cell("d2"), "A")
		p.awaitText("#players [data-colour=black] .name", "<b>Ada")
		p.wantInView("#board")
		p.awaitTrue("document.querySelector('#comment').value === 'Too slow.'")
		p.look("record")
		p.use("#first")
		p.use("#comment")
		p.insert("A short game]")
		p.use("#details")
		p.awaitText("#details-others", "someone")
		p.use("#details-fields [name=EV]")
		p.press("Club night")
		p.look("details")
		p.use("#details-save")
		p.settle()
		p.do(chromedp.Reload())
		p.use("#next")
		p.awaitTrue("document.querySelector('#comment').value === 'The <i>centre</i>'")
		if got, want := flat(p.download()), `US[someone]C[A short game\]]EV[Club night];B[c3]C[The <i>centre</i>];W[b4]LB[d2:A]TR[c3]`; !strings.Contains(got, want) {
			p.Errorf("the download is %s, want it to hold %s", got, want)
		}
	})
}

func TestAFileOfSeveralGames(t *testing.T) {
	withEachHand(t, "", func(p *tab) {
		p.load(`(;GM[11]SZ[5];B[a1];W[a1])(;GM[11]SZ[5]PB[Ada]PW[Bo]DT[2024-03-01];B[c3])(;GM[11]SZ[4]PB[Cy]PW[Di]RE[W+];B[a1];W[b2])`)
		p.awaitText("#games-list button:disabled", "cell a1 is occupied")
		p.look("games")
		p.use("#games-list li:nth-child(3) button")
		p.await(`#board[data-shape="hex 4"]`)
		p.wantStones("a1", "b2")
		p.use("#other-games")
		p.use("#games-list li:nth-child(2) button")
		p.await(`#board[data-shape="hex 5"]`)
		p.wantStones("c3", "")
		p.wantInView("#board")
	})
}

func TestTheReadersWarningsAreShown(t *testing.T) {
	p := open(t, "")
	p.load(`(;GM[11]SZ[5];B[c3](;W[b4])(;W[c3]))`)
	p.awaitText("#notice-text", "occupied")
	p.wantStones("c3", "b4")
}
