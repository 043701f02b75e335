package store

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"unicode/utf8"

	"github.com/memweir/memweir/internal/memory"
)

// Head is a store's state as of one commit. The zero Head comes before any store.
type Head struct {
	Store      string `json:"store"` // random and fixed, so that a swapped database is noticed
	Seq        int64  `json:"seq"`
	NextID     int64  `json:"next_id"`
	Generation int64  `json:"generation"`
	Since      int64  `json:"since"` // the commit that last made the generation the store's
	Size       int64  `json:"size"`  // the position of the generation's last record
	Model      string `json:"model"` // whose vectors are served; "" while there are none
	// OlderFormat is the store's format while that is older than this binary's, and otherwise 0.
	OlderFormat int `json:"-"`
	// Mark is the last commit's. Only Load and Commit set it.
	Mark Mark `json:"mark"`
}

// A Mark tells a commit from one with the same seq in another history, as after a backup was restored:
// only the store that had the commit holds its last receipt. A commit whose receipt is gone has the zero Mark.
type Mark struct {
	Key   string `json:"key"`
	Proof string `json:"proof"`
}

// proofOfReceipt and Receipt.mark must agree.
const proofOfReceipt = `r.request_hash || substr(r.response, -32)`

const saltChars = 32

func (r Receipt) mark() Mark {
	end := []rune(r.Response[max(0, len(r.Response)-saltChars*utf8.UTFMax):])
	return Mark{r.Key, r.RequestHash + string(end[max(0, len(end)-saltChars):])}
}

// Salted returns a receipt's response with 32 random bits at its end, so that a write which is
// sent again after a restore gets another Mark. They are spaces and tabs, which no reader of JSON sees.
func Salted(response string) string {
	salt := make([]byte, saltChars)
	for i := range salt {
		salt[i] = " \t"[rand.IntN(2)]
	}
	return response + string(salt)
}

// Holding returns the head with the ids of the records taken. The first vector fixes the model.
func (h Head) Holding(records memory.Records) Head {
	for _, m := range records.Memories {
		h.NextID = max(h.NextID, m.ID+1)
	}
	if h.Model == "" && len(records.Vectors) > 0 {
		h.Model = records.Vectors[0].Model
	}
	return h
}

// continues reports whether what was loaded as of earlier can be brought up to h by a delta.
func (h Head) continues(earlier Head) bool {
	return h.Store == earlier.Store && h.Generation == earlier.Generation && h.Since == earlier.Since &&
		(h.Model == earlier.Model || earlier.Model == "") &&
		h.Size >= earlier.Size && (h.Seq > earlier.Seq || h == earlier)
}

const headAsJSON = `json_object('format', format, 'ready', ready, 'store', store, 'seq', seq, 'next_id', next_id,
	'generation', generation, 'since', since, 'size', size, 'model', model)`

// IdentitySQL returns a store's id and seq, for a Conn that watches its database for being overwritten.
const IdentitySQL = `SELECT store, seq FROM memweir_head`

// Head reads the head row.
func (s *Store) Head(ctx context.Context) (Head, error) {
	row, err := s.readHead(ctx)
	return row.Head, err
}

// A headRow has its versions even if they are why the store is refused.
type headRow struct {
	Head
	versions
}

func (s *Store) readHead(ctx context.Context) (headRow, error) {
	rows, err := s.retryRead(ctx, s.requestRetries(), `SELECT `+headAsJSON+` AS head FROM memweir_head`)
	if err != nil {
		return headRow{}, err
	}
	if len(rows) == 0 {
		return headRow{}, ErrNoSchema
	}
	return s.parseHead(rows[0][0])
}

func (s *Store) parseHead(text string) (row headRow, _ error) {
	if err := json.Unmarshal([]byte(text), &row); err != nil {
		return headRow{}, fmt.Errorf("%w: its head row is unreadable: %w", ErrDamaged, err)
	}
	if err := row.check(s.migrations); err != nil {
		return headRow{versions: row.versions}, err
	}
	if row.Format < s.format() {
		row.OlderFormat = row.Format
	}
	return row, nil
}
