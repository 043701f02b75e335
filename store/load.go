package store

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/memweir/memweir/internal/memory"
)

const (
	// pageBytes, with one largest record more, stays under sqld's 10 MB for a reply.
	pageBytes = 6 << 20
	// pagesAtOnce is how many pages of a long load are fetched side by side.
	pagesAtOnce = 4
)

// A Sink receives a load. Records come in pages and in no order that it may rely
// on, except that a later version of a record comes after an earlier one.
type Sink interface {
	// Restart discards all that the sink holds, including what it had before the load.
	Restart()
	Add(memory.Records)
}

// A LoadRequest says what to load.
type LoadRequest struct {
	// Since is the head of what the sink already holds.
	Since Head
	// Keys are writes in flight, whose receipts are wanted.
	Keys []string
	// Everything adds the records that snapshots leave out, such as decisions.
	Everything bool
	// NoVectors leaves out the vectors. Otherwise they are those of Model, or if that is "" the store's.
	NoVectors bool
	Model     string
}

// Loaded is the moment that a load has reached. One statement returned all of it.
type Loaded struct {
	Head     Head
	Receipts map[string]Receipt
	Now      time.Time // by the database's clock
}

// Load brings sink up to the store's present head. Where little has changed, that
// takes one statement. Pages can tear, so the sink's contents are a state of the
// store only once Load has returned nil.
func (s *Store) Load(ctx context.Context, request LoadRequest, sink Sink) (Loaded, error) {
	loaded, err := s.load(ctx, request, sink)
	if !errors.Is(err, ErrRefused) {
		return loaded, err
	}
	// The statement names every table. The head alone says why it may not fit them.
	switch _, headErr := s.Head(ctx); {
	case errors.Is(headErr, ErrNewerSchema), errors.Is(headErr, ErrOlderSchema):
		return Loaded{}, headErr
	case headErr != nil || !errors.Is(err, ErrNoSchema):
		return Loaded{}, err
	}
	// Init may have finished only just now.
	sink.Restart()
	request.Since = Head{}
	if loaded, err = s.load(ctx, request, sink); errors.Is(err, ErrNoSchema) {
		err = fmt.Errorf("%w: one of its tables is missing", ErrDamaged)
	}
	return loaded, err
}

func (s *Store) load(ctx context.Context, request LoadRequest, sink Sink) (Loaded, error) {
	seen, from := request.Since, request.Since.Size
	var adding sync.WaitGroup // the sink takes one round of pages while the next is read
	for atOnce := int64(pagesAtOnce); ; {
		pages, err := s.readPages(ctx, request, seen, from, atOnce)
		if len(pages) > 1 && errors.Is(err, ErrReplyTooLarge) {
			atOnce = 1 // sqld also limits the sum of the replies that it is building
			continue
		}
		if adding.Wait(); err != nil {
			return Loaded{}, err
		}
		latest, last, taken := seen, pages[len(pages)-1], pages
		for _, p := range pages {
			if !p.Head.continues(seen) || p.proofOfSeen != seen.Mark.Proof {
				sink.Restart()
				latest, from, taken = p.Head, 0, nil
				break
			}
			from = min(from+pageBytes, p.Head.Size)
			if p.Head.Seq >= latest.Seq {
				latest = p.Head
			}
		}
		// Only a page that was read after all the others can end the load.
		if seen = latest; len(pages) == 1 && from == last.Head.Size {
			addPages(sink, taken)
			return last.Loaded, nil
		}
		adding.Go(func() { addPages(sink, taken) })
	}
}

func addPages(sink Sink, pages []page) {
	for _, p := range pages {
		sink.Add(p.Records)
	}
}

type page struct {
	Loaded
	decoder
	proofOfSeen string // of the receipt that the store has under the key of the last Mark seen
}

// readPages reads the next page, or several at once where they all end below a size
// already seen: a record that moves meanwhile goes past that size, into a later round.
func (s *Store) readPages(ctx context.Context, request LoadRequest, seen Head, from, atOnce int64) ([]page, error) {
	pages := make([]page, max(1, min(atOnce, (seen.Size-from-1)/pageBytes)))
	policy := s.requestRetries()
	if from < seen.Size { // part of a long load
		policy = s.longWorkRetries()
	}
	if policy.parallel = len(pages) > 1; !policy.parallel {
		return pages, s.readPage(ctx, policy, request, seen, from, &pages[0])
	}
	group, ctx := errgroup.WithContext(ctx)
	for i := range pages {
		group.Go(func() error { return s.readPage(ctx, policy, request, seen, from+int64(i)*pageBytes, &pages[i]) })
	}
	return pages, group.Wait()
}

// selectPage takes the store ?1, its generation ?2, the positions (?3, ?4], whether
// to take everything ?5, the keys ?6, the model ?7, where "-" is none, and a mark's key ?8.
var selectPage = `SELECT 'head' AS kind, ` + now + ` AS id,
		(SELECT json_object('key', r.write_key, 'proof', ` + proofOfReceipt + `, 'generation', r.generation)
			FROM memweir_receipts r WHERE r.rowid > 0 ORDER BY r.rowid DESC LIMIT 1) AS part,
		(SELECT ` + proofOfReceipt + ` FROM memweir_receipts r WHERE r.generation = CAST(?2 AS INTEGER) AND r.write_key = ?8) AS common,
		` + headAsJSON + ` AS body FROM memweir_head
	UNION ALL SELECT 'receipt', r.request_hash, r.write_key, r.caller, r.response FROM memweir_head h
		CROSS JOIN json_each(?6) k CROSS JOIN memweir_receipts r ON r.generation = h.generation AND r.write_key = CAST(k.value AS TEXT)
	UNION ALL SELECT ` + recordColumns + ` FROM memweir_head h CROSS JOIN memweir_records r
		ON r.generation = h.generation AND r.fence = 0 AND r.pos > CAST(?3 AS INTEGER) AND r.pos <= CAST(?4 AS INTEGER)` + pageFilter + `
	UNION ALL SELECT ` + recordColumns + ` FROM memweir_head h
		CROSS JOIN memweir_imports i ON i.generation = h.generation AND i.top > CAST(?3 AS INTEGER)
		CROSS JOIN memweir_records r ON r.generation = i.generation AND r.fence = i.fence
			AND r.pos > CAST(?3 AS INTEGER) - i.base AND r.pos <= CAST(?4 AS INTEGER) - i.base` + pageFilter

var pageFilter = ` WHERE h.store = ?1 AND h.generation = CAST(?2 AS INTEGER)
	AND (r.kind <> 'vector' OR r.part = coalesce(nullif(?7, ''), h.model)) AND (?5 = 'true' OR r.kind IN (` + sqlStrings(snapshotKinds) + `))`

// The names of the record kinds that a snapshot holds, and of the rest.
var snapshotKinds, otherKinds = memory.KindNames(true), memory.KindNames(false)

func sqlStrings(names []string) string { return "'" + strings.Join(names, "', '") + "'" }

func (s *Store) readPage(ctx context.Context, policy retryPolicy, request LoadRequest, seen Head, from int64, into *page) error {
	keys, model := jsonText(append([]string{}, request.Keys...)), request.Model
	if request.NoVectors {
		model = "-"
	}
	rows, err := s.retryRead(ctx, policy, selectPage, seen.Store, seen.Generation, from, from+pageBytes, request.Everything, keys, model, seen.Mark.Key)
	if err != nil {
		return err
	}
	for _, row := range rows {
		if err := into.addRow(row, s); err != nil {
			return err
		}
	}
	if into.Head.Store == "" {
		return ErrNoSchema
	}
	return nil
}

func (p *page) addRow(row []string, s *Store) error {
	switch {
	case len(row) != 5:
		return errMalformedRow
	case row[0] == "head":
		head, err := s.parseHead(row[4])
		if err != nil {
			return err
		}
		p.Head, p.proofOfSeen = head.Head, row[3]
		p.Head.Mark = parseMark(row[2], head.Generation)
		return scanRow(row[1:2], &p.Now)
	case row[0] == "receipt":
		if p.Receipts == nil {
			p.Receipts = map[string]Receipt{}
		}
		p.Receipts[row[2]] = Receipt{Key: row[2], Caller: row[3], RequestHash: row[1], Response: row[4]}
		return nil
	}
	return p.add(row)
}

// parseMark takes the newest receipt, which is the last commit's unless that has been deleted.
func parseMark(text string, generation int64) Mark {
	var newest struct {
		Mark
		Generation int64 `json:"generation"`
	}
	if json.Unmarshal([]byte(text), &newest) != nil || newest.Generation != generation {
		return Mark{}
	}
	return newest.Mark
}
