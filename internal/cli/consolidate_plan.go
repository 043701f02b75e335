package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/tailscale/hujson"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/transfer"
)

// maxPlanBytes holds a hundred of the largest proposals.
const maxPlanBytes = 16 << 20

// readPlan returns the proposals of what consolidate wrote with --save or --json. It takes "-" for stdin.
func readPlan(ctx context.Context, path string, stdin io.Reader) (api.Consolidation, error) {
	data, err := readInput(ctx, path, stdin, maxPlanBytes)
	if err != nil {
		return api.Consolidation{}, err
	}
	proposals, err := parsePlan(data)
	if err != nil {
		return api.Consolidation{}, usageError{fmt.Errorf("%s: %w; nothing was changed", path, err)}
	}
	return api.Consolidation{Proposals: proposals, Refused: []api.Unmerged{}, Failed: []api.Unmerged{}}, nil
}

// parsePlan takes comments and trailing commas, which taking a proposal out may leave. One malformed proposal refuses them all.
func parsePlan(data string) ([]api.MergeProposal, error) {
	text := []byte(transfer.PlainText([]byte(data)) + "\n")
	if tooDeep(text) {
		return nil, errors.New("it is nested too deeply to be a plan")
	}
	text, err := hujson.Standardize(text)
	if err != nil {
		return nil, fmt.Errorf("it is not valid JSON: %w", err)
	}
	var plan struct{ Proposals []api.MergeProposal }
	if err := json.Unmarshal(text, &plan); err != nil || plan.Proposals == nil {
		return nil, errors.New(`it must be an object with a list "proposals", as consolidate --save writes it`)
	}
	for i, p := range plan.Proposals {
		if err := api.ApplyMerge.Validate(&api.ApplyMergeRequest{IDs: p.IDs, Content: p.Content, SourcesSHA256: p.SourcesSHA256}); err != nil {
			return nil, fmt.Errorf("proposal %d: %w", i+1, err)
		}
	}
	return plan.Proposals, nil
}

// checkPlanPath refuses, before any model is asked, a path that cannot be written or that holds anything but a plan. "" is none.
func checkPlanPath(ctx context.Context, path string) error {
	if path == "-" {
		return usageError{errors.New("--save takes a file; --json prints the same plan")}
	}
	if _, err := os.Stat(filepath.Dir(path)); path != "" && err != nil {
		return usageError{err}
	}
	if info, err := os.Stat(path); err == nil && info.Size() > 0 {
		if _, err := readPlan(ctx, path, nil); err != nil {
			return usageError{fmt.Errorf("%s exists, and does not read as a plan; name another file", path)}
		}
	}
	return nil
}
