package store

import (
	"context"
	"errors"
	"fmt"
)

// Every failure of a write is of one of these three classes.
var (
	// ErrRefused means that nothing was applied, and that trying again will not help.
	ErrRefused = errors.New("the database refused the request")
	// ErrPassing means that nothing was applied, and that trying again may help.
	ErrPassing = errors.New("the database is busy or out of reach")
	// ErrOutcomeUnknown means that the write may have landed, or may yet.
	ErrOutcomeUnknown = errors.New("the outcome of the write is unknown")
)

// What can be wrong with a database.
var (
	ErrMissing     = classed(ErrRefused, "the database does not exist")
	ErrNoSchema    = classed(ErrRefused, "the database holds no memweir store")
	ErrForeign     = classed(ErrRefused, "the database belongs to another program")
	ErrNewerSchema = classed(ErrRefused, "the store was written by a newer memweir; upgrade this one")
	ErrOlderSchema = classed(ErrRefused, "the store was written by an older memweir; `memweir init` migrates it")
	ErrDamaged     = classed(ErrRefused, "the database is damaged")
	ErrUnreadable  = classed(ErrRefused, "the database cannot be opened")
	// ErrReplyTooLarge may pass, where the server's limit is on all the replies that it is building.
	ErrReplyTooLarge = classed(ErrRefused, "the reply is too large for the database server")
	errNoTrigger     = classed(ErrDamaged, "the database has lost a trigger, and can take no write; `memweir init` restores it")
	ErrLocked        = classed(ErrPassing, "the database is locked by another process")
)

// Why a commit did not land.
var (
	ErrReadOnly    = classed(ErrRefused, "the store is read-only")
	ErrTooLarge    = classed(ErrRefused, "the change is too large for one commit")
	ErrNotMigrated = classed(ErrRefused, "the store's format is too old for documents, images, boosts, moves, sessions and experiments; "+
		"upgrade every memweir that uses it, and then migrate it with `memweir init`")
	ErrStaleHead   = classed(ErrPassing, "another commit landed first")
	ErrRepeatedKey = classed(ErrPassing, "a key already has a receipt")

	ErrImportInProgress  = classed(ErrRefused, "import_in_progress: another import holds the store's lease; retry when it has ended")
	ErrReplaceInProgress = classed(ErrRefused, "an import is replacing the store; retry when it has ended")
	ErrLeaseLost         = classed(ErrRefused, "the import's lease expired before it could be renewed")
	ErrGenerationGone    = classed(ErrRefused, "the replaced contents have been swept")
)

// engineMessages translates what the schema raises. Remote engines report it only as text.
var engineMessages = map[string]error{
	"memweir:stale_head":                          ErrStaleHead,
	"memweir:repeated_key":                        ErrRepeatedKey,
	"memweir:import_in_progress":                  ErrImportInProgress,
	"memweir:replace_in_progress":                 ErrReplaceInProgress,
	"memweir:lease_lost":                          ErrLeaseLost,
	"memweir:generation_gone":                     ErrGenerationGone,
	"NOT NULL constraint failed: memweir_inbox":   errNoTrigger,
	"NOT NULL constraint failed: memweir_staging": errNoTrigger,
	"no such table":                               ErrNoSchema,
}

type classedError struct {
	class error
	text  string
}

func classed(class error, text string) error { return &classedError{class: class, text: text} }

func (e *classedError) Error() string { return e.text }
func (e *classedError) Unwrap() error { return e.class }

// An unansweredError is the failure of a write that may land all the same.
type unansweredError struct{ cause error }

func (e unansweredError) Error() string        { return ErrOutcomeUnknown.Error() + ": " + e.cause.Error() }
func (e unansweredError) Unwrap() error        { return e.cause }
func (e unansweredError) Is(target error) bool { return target == ErrOutcomeUnknown }

// asNotApplied turns an unknown outcome into ErrPassing. It is for a write that no reader sees, whether it landed or not.
func asNotApplied(err error) error {
	if errors.Is(err, context.Canceled) {
		return context.Canceled
	}
	if errors.Is(err, ErrOutcomeUnknown) {
		return fmt.Errorf("%w: %s", ErrPassing, errors.Unwrap(err).Error())
	}
	return err
}
