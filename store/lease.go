package store

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"
)

// Strategy says what an import does to the memories already there.
type Strategy string

// The strategies of an import.
const (
	Append  Strategy = "append"
	Merge   Strategy = "merge"
	Replace Strategy = "replace" // stages a new generation, and holds off other writes meanwhile
	Deploy  Strategy = "deploy"  // an append of a module's code
)

// An Import holds the store's one import lease, and stages rows under it. They are
// invisible until a commit publishes them. It is for one goroutine, and must be ended.
type Import struct {
	store      *Store
	id         string
	strategy   Strategy
	fence      int64
	generation int64

	unsent batch
	holds  Head // the next id and the model that its rows call for
	format int  // the oldest that holds its rows

	lost          context.Context // ends with the cause when the heartbeat finds the lease gone
	stopHeartbeat func()
}

// leaseOwner tells this process's leases from others'.
var leaseOwner = uuid.NewString()

// takeLease does nothing if it arrives again, however late, since its import's id is then known.
const takeLease = `INSERT INTO memweir_imports (fence, id, owner, strategy, state, generation, leased_seq, started_at, expires_at, base, top)
	SELECT f.fence, ?1, ?2, ?3, 'open', iif(?3 = 'replace', f.fence, h.generation), h.seq, ` + now + `, ` + now + ` + CAST(?4 AS INTEGER), 0, 0
	FROM memweir_head h CROSS JOIN (SELECT coalesce(max(fence), 0) + 1 AS fence FROM memweir_imports) f
	WHERE NOT EXISTS (SELECT 1 FROM memweir_imports WHERE ` + leaseIsLive + `)
	ON CONFLICT (id) DO NOTHING RETURNING fence, generation`

const selectLease = `SELECT fence, generation FROM memweir_imports WHERE id = ?1`

// BeginImport takes the lease, or fails at once with ErrImportInProgress. A
// heartbeat renews it until End; if the process dies, it expires after term.
func (s *Store) BeginImport(ctx context.Context, strategy Strategy, term time.Duration) (*Import, error) {
	im := &Import{store: s, id: uuid.NewString(), strategy: strategy, stopHeartbeat: func() {}}
	attempts := 0
	rows, err := retryPolicy{timeout: s.timeout / 2, window: s.timeout / 2}.run(ctx, func(ctx context.Context) ([][]string, error) {
		attempts++
		rows, err := s.write(ctx, takeLease, im.id, leaseOwner, strategy, term.Milliseconds())
		if err == nil && len(rows) == 0 && attempts > 1 {
			return s.read(ctx, selectLease, im.id) // an attempt that got no answer may have taken it
		}
		return rows, err
	})
	if err == nil && len(rows) == 0 {
		err = ErrImportInProgress
	}
	if err == nil {
		err = scanRow(rows[0], &im.fence, &im.generation)
	}
	if err != nil {
		if attempts > 1 || !errors.Is(err, ErrRefused) {
			_ = im.End(ctx) // failing that, a lease taken after all expires by itself
		}
		return nil, fmt.Errorf("take the import lease: %w", asNotApplied(err))
	}
	im.startHeartbeat(ctx, term)
	return im, nil
}

// renewLease never revives an expired lease: another import may have come and gone.
const renewLease = `UPDATE memweir_imports SET expires_at = ` + now + ` + CAST(?2 AS INTEGER)
	WHERE fence = CAST(?1 AS INTEGER) AND ` + leaseIsLive + ` RETURNING fence`

func (im *Import) startHeartbeat(ctx context.Context, term time.Duration) {
	ctx, lose := context.WithCancelCause(context.WithoutCancel(ctx))
	stopped := make(chan struct{})
	im.lost, im.stopHeartbeat = ctx, func() { lose(nil); <-stopped }
	go func() {
		defer close(stopped)
		for {
			select {
			case <-ctx.Done():
				return
			case <-time.After(term / 4):
			}
			beat, cancel := context.WithTimeout(ctx, term/4)
			rows, err := im.store.write(beat, renewLease, im.fence, term.Milliseconds())
			cancel()
			if err == nil && len(rows) == 0 {
				lose(ErrLeaseLost)
			}
		}
	}()
}

// killImport also records an import that never got its lease, so that a late request cannot take it.
const killImport = `INSERT INTO memweir_imports (id, owner, strategy, state, generation, leased_seq, started_at, expires_at, base, top)
	VALUES (?1, ?2, ?3, 'swept', -1, 0, ` + now + `, 0, 0, 0)
	ON CONFLICT (id) DO UPDATE SET state = 'killed' WHERE state = 'open'`

// End gives up the lease, even if ctx is over, and kills the import unless it is
// published. Once it has returned nil, a publishing commit that has not landed never will.
func (im *Import) End(ctx context.Context) error {
	im.stopHeartbeat()
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), im.store.timeout/2)
	defer cancel()
	_, err := im.store.retryWrite(ctx, killImport, im.id, leaseOwner, im.strategy)
	return err
}

// Published ends an import whose commit is known to have landed, without a request.
func (im *Import) Published() { im.stopHeartbeat() }
