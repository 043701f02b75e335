package corpus

import (
	"bytes"
	"context"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/flat"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/store"
	"github.com/memweir/memweir/store/dial"
)

func throughFile(s *Snapshot, dir string) *Snapshot {
	path := filepath.Join(dir, "file")
	return must(openFile(must(path, flat.Write(path, s.put))))
}

var readers = []memory.Caller{
	memory.Admin(), {Role: memory.RoleRead}, {Agent: "ada", Role: memory.RoleWrite}, {Agent: "bo", Subject: "kim", Role: memory.RoleRead},
	{Subject: "lee", Role: memory.RoleAdmin},
}

// drawVaried is drawChange with all that a facet or an index goes by.
func drawVaried(t *rapid.T, s *Snapshot) memory.Records {
	records := drawChange(t, s)
	some := func(label string, texts ...string) []string {
		return slices.Clip(slices.DeleteFunc(texts, func(string) bool { return rapid.Bool().Draw(t, label) }))
	}
	for _, m := range records.Memories {
		m.Project = rapid.SampledFrom([]string{"", "shop", "web"}).Draw(t, "project")
		m.Tags, m.Boost = some("tag", "Shop/cart", "K"), float64(rapid.IntRange(0, 1).Draw(t, "boost"))
		m.CreatedAt = epoch.AddDate(0, 0, rapid.IntRange(0, 3).Draw(t, "day"))
		m.Access = memory.Access{Owner: rapid.SampledFrom([]string{"", "ada", "bo"}).Draw(t, "owner"),
			Readers: some("reader", "*", "ada"), Writers: some("writer", "bo"), Subjects: some("subject", "kim", "lee")}
		if rapid.Bool().Draw(t, "threaded") {
			m.Metadata = memory.StoredMetadata(`{"thread":"t"}`)
		}
	}
	return records
}

// describeViews asks each view with the test that it is a shortcut for.
func describeViews(s *Snapshot) string {
	var out strings.Builder
	ask := func(name string, view *Snapshot, accept func(*memory.Memory) bool) {
		fmt.Fprint(&out, "\n", name, " all")
		for m := range view.All() {
			if accept(m) {
				fmt.Fprint(&out, " ", m.ID)
			}
		}
		q := Query{Text: "red fox", Vector: seededVector(0, 4), Limit: 50, Accept: accept}
		for _, hit := range slices.Concat(view.NewestBoosted(3, accept), view.SearchBoosted(q)) {
			fmt.Fprintf(&out, " hit %d %.9f", hit.Memory.ID, hit.Score)
		}
		fmt.Fprint(&out, view.Projects(accept))
	}
	for _, reader := range readers {
		view := s
		if reader.Subject != "" {
			view = s.ScoredFor(reader)
		}
		ask(fmt.Sprint(reader, s.CountUnscored(reader), s.Languages(reader)), view.WhereReadable(reader), reader.MayRead)
	}
	ask("active", s.Where(memory.FacetActive), func(m *memory.Memory) bool { return m.State() == memory.Active })
	ask("tag", s.Where(memory.TagFacet("k")).Where(memory.TagUnderFacet("shop"), memory.ProjectFacet("web")), func(m *memory.Memory) bool {
		return m.HasTag("k") && (m.HasTagUnder("shop") || m.Project == "web")
	})
	day := epoch.AddDate(0, 0, 1)
	ask("day", s.WhereOccurred(day, day), func(m *memory.Memory) bool { return m.OccurredAt().Equal(day) })
	for m := range s.All() {
		before, after := s.Around(m, 2, acceptAll)
		fmt.Fprintln(&out, m.Access, m.Tags, m.CreatedAt, m.Retirements, len(before), len(after), len(s.Thread(m)), len(s.ConflictsOf(m.ID)))
	}
	return describe(s) + out.String() + fmt.Sprint(s.Len(), s.LastID(), s.Head())
}

func TestAFileWithADeltaAnswersAsARebuiltSnapshot(t *testing.T) {
	dir := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		s, all := emptySnapshot(), memory.Records{}
		for range rapid.IntRange(1, 30).Draw(t, "changes") {
			s.With(drawVaried(t, s)) // a plan that lost its race
			change := drawVaried(t, s)
			all.Add(change)
			if s = s.With(change); rapid.IntRange(0, 9).Draw(t, "write") == 0 {
				s = throughFile(s, dir)
			}
		}
		if got, want := describeViews(s), describeViews(emptySnapshot().With(all)); got != want {
			t.Fatalf("through files:\n%s\nrebuilt:\n%s", got, want)
		}
	})
}

// A machine runs processes on one store, with one folder.
type machine struct {
	t        *testing.T
	path     string
	dir      string
	rowsRead atomic.Int64
}

type countingConn struct {
	store.Conn
	rows *atomic.Int64
}

func (c countingConn) Run(ctx context.Context, statement store.Statement) ([][]string, error) {
	rows, err := c.Conn.Run(ctx, statement)
	c.rows.Add(int64(len(rows)))
	return rows, err
}

func newMachine(t *testing.T, memories int64) *machine {
	m := &machine{t: t, path: filepath.Join(t.TempDir(), "store.db"), dir: filepath.Join(t.TempDir(), "snapshots")}
	st := must(dial.Open(m.path, dial.Options{}))
	defer st.Close()
	must(st.Init(t.Context()))
	var records memory.Records
	for id := int64(1); id <= memories; id++ {
		records.Add(fact(id, fmt.Sprintf("red fox word%c%c", 'a'+id%26, 'a'+id/26%26)))
		records.Add(vectorOf(id, seededVector(id, 4)))
	}
	land(st, records)
	return m
}

func (m *machine) land(records memory.Records) {
	st := must(dial.Open(m.path, dial.Options{}))
	defer st.Close()
	land(st, records)
}

func (m *machine) start(dir string) (_ *Source, stop func()) {
	st := must(dial.Open(m.path, dial.Options{Wrap: func(conn store.Conn) store.Conn { return countingConn{conn, &m.rowsRead} }}))
	source := NewCache(1<<30, slog.New(slog.DiscardHandler)).NewSource(m.t.Context(), "default", st, 0)
	source.KeepFile(Folder{Dir: dir, Location: m.path})
	return source, func() { source.Close(); _ = st.Close() }
}

// run is one command, whose answers must be those of a rebuilt snapshot. It returns the rows that it read.
func (m *machine) run() int64 {
	m.t.Helper()
	plain, stop := m.start("")
	want := describe(must(plain.Snapshot(m.t.Context())))
	stop()
	m.rowsRead.Store(0)
	source, stop := m.start(m.dir)
	got := describe(must(source.Snapshot(m.t.Context())))
	if stop(); got != want {
		m.t.Fatalf("got:\n%.2000s\nrebuilt:\n%.2000s", got, want)
	}
	return m.rowsRead.Load()
}

func (m *machine) file() string {
	m.t.Helper()
	files := must(filepath.Glob(filepath.Join(m.dir, "*.snapshot*")))
	if len(files) != 1 {
		m.t.Fatalf("the folder has %v", files)
	}
	return files[0]
}

func TestAStartReadsOnlyWhatHasChanged(t *testing.T) {
	m := newMachine(t, 200)
	m.run()
	m.land(fact(201, "blue hen"))
	if rows := m.run(); rows != 2 || must(os.Stat(m.file())).Mode().Perm() != 0o600 || must(os.Stat(m.dir)).Mode().Perm() != 0o700 {
		t.Errorf("read %d rows for the head and one memory, or the file is not private", rows)
	}
	var many memory.Records
	for id := range int64(200) {
		many.Add(fact(202+id, "blue hen"))
	}
	m.land(many)
	if first, second := m.run(), m.run(); first < 200 || second != 1 {
		t.Errorf("read %d rows, and then %d", first, second)
	}
}

func TestADamagedFileIsRebuilt(t *testing.T) {
	m := newMachine(t, 100)
	m.run()
	for i, damage := range []func([]byte) []byte{
		func(data []byte) []byte { return nil },
		func(data []byte) []byte { return data[:len(data)/2] },
		func(data []byte) []byte { return bytes.Replace(data, []byte("fox"), []byte("fix"), 1) },
	} {
		running, stop := m.start(m.dir)
		want := describe(must(running.Snapshot(t.Context())))
		path := m.file()
		must(0, os.WriteFile(path, damage(must(os.ReadFile(path))), 0o600))
		must(0, os.Chtimes(path, epoch, epoch))                                     // as a coarse clock may not have moved
		must(0, os.WriteFile(path+flat.PartialSuffix+"1", []byte("killed"), 0o600)) // which file() would find
		if i == 1 {
			m.run()
		}
		if got := describe(must(running.Snapshot(t.Context()))); got != want {
			t.Errorf("damage %d changed a running process's answers", i)
		}
		if stop(); m.run() != 1 {
			t.Errorf("damage %d was not mended", i)
		}
	}
}

func TestAFileOfAnotherHistoryIsNotUsed(t *testing.T) {
	for _, commits := range []int64{1, 2} { // to the same seq and size, and past them
		m := newMachine(t, 100)
		backup := must(os.ReadFile(m.path))
		m.land(fact(101, "blue hen"))
		m.run()
		must(0, os.WriteFile(m.path, backup, 0o600))
		for i := range commits {
			m.land(fact(101+i, "blue fox"))
		}
		m.run()
	}
}

func TestAPurgeSeenInTheStoreLeavesNoFileWithItsText(t *testing.T) {
	m := newMachine(t, 100)
	secret := fact(101, "quagga")
	secret.Add(vectorOf(101, []int16{0x4142, 0x4344, 0x4546, 0x4748}))
	m.land(secret)
	m.run()
	held := func() bool {
		data := must(os.ReadFile(m.file()))
		return bytes.Contains(data, []byte("quagga")) || bytes.Contains(data, []byte("BADCFEHG"))
	}
	if !held() {
		t.Fatal("the file should start with the text")
	}
	running, stop := m.start(m.dir)
	old := must(running.Snapshot(t.Context()))
	m.land(old.About(101).Purge(101, epoch, "another machine"))
	path := m.file()
	if must(running.Snapshot(t.Context())); old.file.IsAt(path) {
		t.Error("the file was still there when the purge was served")
	}
	if stop(); held() || m.run() != 1 {
		t.Error("the new file has the text, or there is none")
	}
}

func TestProcessesThatStartTogetherLoadTheStoreOnce(t *testing.T) {
	m := newMachine(t, longLoad/2)
	var started sync.WaitGroup
	var built atomic.Int64
	for range 3 {
		source, stop := m.start(m.dir)
		defer stop()
		started.Go(func() {
			if s := must(source.Snapshot(t.Context())); s.Len() != longLoad/2 {
				t.Errorf("got %d memories", s.Len())
			} else if s.file == nil {
				built.Add(1)
			}
		})
	}
	if started.Wait(); built.Load() != 1 {
		t.Errorf("%d built a snapshot", built.Load())
	}
}

func TestWithoutAFolderAllWorksAndTheFolderIsBounded(t *testing.T) {
	m := newMachine(t, 100)
	must(0, os.WriteFile(m.dir, nil, 0o600))
	if m.run(); m.run() < 200 {
		t.Error("there can be no file")
	}
	m.dir = t.TempDir()
	old := time.Now().Add(-maxFileAge - time.Hour)
	for _, name := range []string{"0123456789abcdef-0123456789abcdef.snapshot", "notes.txt"} {
		must(0, os.WriteFile(filepath.Join(m.dir, name), nil, 0o600))
		must(0, os.Chtimes(filepath.Join(m.dir, name), old, old))
	}
	m.run()
	m.file()
	must(os.Stat(filepath.Join(m.dir, "notes.txt")))
}

func TestAViewOfFewMemoriesFindsWhatItsTestAloneFinds(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	text := func() string {
		words := strings.Fields("deploy deployed deplyo billing invoice invoices cluster release window backup the of")
		return strings.Join(api.Each(make([]int, 1+random.IntN(5)), func(int) string { return words[random.IntN(1+random.IntN(len(words)))] }), " ")
	}
	add := func(s *Snapshot, from, to int64) *Snapshot {
		var records memory.Records
		for id := from; id < to; id++ {
			records.Add(fact(id, text()))
			records.Add(vectorOf(id, seededVector(id+from, 4)))
			records.Memories[id-from].Project = fmt.Sprint(random.IntN(20))
		}
		return s.With(records)
	}
	s := add(add(throughFile(add(add(emptySnapshot(), 1, 1500), 1500, 2000), t.TempDir()), 1990, 2050), 5, 25) // some change their project
	for i := range 200 {
		project := fmt.Sprint(i % 21)
		q := Query{Text: text() + "s", Vector: seededVector(int64(i), 4), Limit: 10, Accept: func(m *memory.Memory) bool { return m.Project == project && m.ID%3 > 0 }}
		found := func(s *Snapshot) string {
			return fmt.Sprint(api.Each(s.Search(q), func(hit Hit) string { return fmt.Sprint(hit.Memory.ID, hit.Score) }), len(s.Neighbours(q)))
		}
		if view := s.Where(memory.ProjectFacet(project)); !view.selectsFew() || found(view) != found(s) {
			t.Fatalf("%q in %s: the view finds %s, not %s", q.Text, project, found(view), found(s))
		}
	}
}
