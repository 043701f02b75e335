package cli

import (
	"context"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/memweir/memweir/internal/memory"
)

const maxStdinBytes = 64 << 20

// oneWord leaves out the scripts that write a whole sentence without a space.
var oneWord = regexp.MustCompile(`^[\p{Latin}\p{Cyrillic}\p{Greek}\p{Arabic}\p{Hebrew}]+$`)

// gatherFacts returns the arguments, with the lines of stdin in place of "-".
// It checks them all, since they may take more than one commit.
func gatherFacts(ctx context.Context, args []string, stdin io.Reader) (facts []string, err error) {
	if unquoted(args) {
		return nil, memory.Invalid("facts", "each argument is a fact of its own, so put the sentence in quotes; facts of one word can go on stdin, with -")
	}
	for i, arg := range args {
		more := []string{arg}
		if arg == "-" {
			more, err = factLines(ctx, stdin)
		} else {
			err = memory.CheckText(fmt.Sprintf("fact %d", i+1), arg, 1, memory.MaxContentChars)
		}
		if err != nil {
			return nil, err
		}
		facts = append(facts, more...)
	}
	if len(facts) == 0 {
		return nil, memory.Invalid("stdin", "holds no facts; give one on each line")
	}
	return facts, nil
}

// unquoted reports whether the arguments look like the words of one sentence.
func unquoted(args []string) bool {
	whole := func(arg string) bool { return arg == "-" || len(strings.Fields(arg)) > 1 }
	return len(args) > 1 && !slices.ContainsFunc(args, whole) && slices.ContainsFunc(args, oneWord.MatchString)
}

// readStdin reads UTF-8, or UTF-16 with a byte order mark.
func readStdin(ctx context.Context, stdin io.Reader) (string, error) {
	text, err := readAll(ctx, io.LimitReader(transform.NewReader(stdin, unicode.BOMOverride(transform.Nop)), maxStdinBytes+1))
	if err != nil {
		return "", fmt.Errorf("read stdin: %w", err)
	}
	if len(text) > maxStdinBytes {
		return "", memory.Invalid("stdin", "is over %d MiB; absorb it in parts", maxStdinBytes>>20)
	}
	return text, nil
}

// lineEnds turns each of Unicode's other line ends into LF.
var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u0085", "\n", "\u2028", "\n", "\u2029", "\n")

// factLines passes over blank lines.
func factLines(ctx context.Context, stdin io.Reader) (facts []string, err error) {
	text, err := readStdin(ctx, stdin)
	if err != nil {
		return nil, err
	}
	for i, line := range strings.Split(lineEnds.Replace(text), "\n") {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		if err := memory.CheckText(fmt.Sprintf("line %d of stdin", i+1), line, 1, memory.MaxContentChars); err != nil {
			return nil, err
		}
		facts = append(facts, line)
	}
	return facts, nil
}
