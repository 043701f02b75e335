package transfer

import (
	"archive/zip"
	"bufio"
	"cmp"
	"compress/flate"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/memweir/memweir/internal/lazy"
	"github.com/memweir/memweir/internal/memory"
)

// The limits on what an archive unpacks to. Conversations compress to between a third and a twentieth.
const (
	maxUnpackedBytes = 4 << 30
	maxUnpackRatio   = 500
	// anyRatioBytes may be unpacked from however little.
	anyRatioBytes = 32 << 20
)

var errBomb = memory.Invalid("file", "it unpacks to more than %d GiB, or to over %d times its size, as a zip bomb does; if you trust it, unpack it first",
	maxUnpackedBytes>>30, maxUnpackRatio)

func isBomb(packed, unpacked uint64) bool {
	return unpacked > maxUnpackedBytes || unpacked > anyRatioBytes && unpacked/maxUnpackRatio > packed
}

// chatFile matches the names of the files in a folder or a zip that may hold conversations.
var chatFile = lazy.Regexp(`(?i)^(conversations.*\.json|[^.].*\.jsonl)(\.zst|\.gz)?$`)

// A member is a file of a folder or a zip.
type member struct {
	name     string // with slashes
	modified time.Time
	open     func() (io.ReadCloser, error)
}

func (m member) mayHoldChats() bool {
	return chatFile().MatchString(path.Base(m.name)) && !slices.Contains(strings.Split(m.name, "/"), "__MACOSX")
}

// OpenFolder reads the transcripts and exports in a folder and below it.
func OpenFolder(ctx context.Context, dir string) (*File, error) {
	var members []member
	folder, unread := os.DirFS(dir), 0
	err := fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil && name == "." {
			return memory.Invalid("file", "%s cannot be read: %v", dir, errors.Unwrap(err))
		} else if err != nil {
			unread++
		} else if chatFile().MatchString(entry.Name()) || entry.Name() == claudeMemories {
			if info, err := fs.Stat(folder, name); err == nil && info.Mode().IsRegular() {
				members = append(members, member{name, info.ModTime(), func() (io.ReadCloser, error) { return folder.Open(name) }})
			}
		}
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	return format{mixedChats, func(c *converter) error {
		if unread > 0 {
			c.note("Folders that cannot be read, which are left out: %d.", unread)
		}
		return c.readMembers(ctx, members, memory.Invalid("file", "%s is a directory without transcripts or exports of conversations; name one file in it", dir))
	}}.open()
}

func isZip(start []byte) bool {
	return strings.HasPrefix(string(start), "PK\x03\x04") || strings.HasPrefix(string(start), "PK\x05\x06")
}

// openZip copies the zip first, since its index is at its end.
func openZip(r io.Reader) (*File, error) {
	copied, err := newSpool(false)
	if err != nil {
		return nil, err
	}
	defer copied.close()
	if _, err := io.Copy(copied, r); err != nil {
		return nil, err
	}
	archive, err := zip.NewReader(copied.file, copied.size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // no file is written under its name
		return nil, memory.Invalid("file", "the zip is damaged or truncated (%v); download it again", err)
	}
	var members []member
	var unpacked uint64
	for _, f := range archive.File {
		m := member{strings.ReplaceAll(f.Name, `\`, "/"), f.Modified, f.Open}
		if members = append(members, m); !m.mayHoldChats() {
			continue
		}
		const encrypted = 1
		if f.Flags&encrypted != 0 {
			return nil, memory.Invalid("file", "the zip has a password; unpack it first")
		}
		if unpacked += min(f.UncompressedSize64, maxUnpackedBytes+1); isBomb(uint64(copied.size), unpacked) { // its reader holds a file to that size
			return nil, errBomb
		}
	}
	return format{mixedChats, func(c *converter) error {
		c.mayUnpack = func(unpacked uint64) bool { return !isBomb(uint64(copied.size), unpacked) }
		return c.readMembers(context.Background(), members, memory.Invalid("file",
			"the zip has no conversations of ChatGPT or Claude.ai (conversations.json), and no transcript of Claude Code or Codex; unpack any other archive first, and save a spreadsheet as CSV"))
	}}.open()
}

// claudeMemories is the file in which Claude.ai exports its summaries of the user.
const claudeMemories = "memories.json"

// readMembers takes the oldest file first, so that a resumed session follows the one that it copies. It returns none if it knows no file.
func (c *converter) readMembers(ctx context.Context, members []member, none error) error {
	slices.SortFunc(members, func(a, b member) int { return cmp.Or(a.modified.Compare(b.modified), cmp.Compare(a.name, b.name)) })
	var formats []string
	for _, m := range members {
		if !m.mayHoldChats() {
			continue
		}
		name, err := c.readMember(m)
		if invalid, isInvalid := errors.AsType[*memory.InvalidError](err); isInvalid {
			return memory.Invalid("file", "%q: %s", memory.Clip(m.name, maxPathBytes), invalid.Message)
		} else if err != nil {
			return fmt.Errorf("read %q: %w", memory.Clip(m.name, maxPathBytes), err)
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		if name == "" {
			c.count("JSON files without conversations, which are left out")
		} else if c.count("Files read as " + name); !slices.Contains(formats, name) {
			formats = append(formats, name)
		}
	}
	if len(formats) == 0 {
		return none
	}
	if c.header.Conversations = true; len(formats) == 1 {
		c.header.Format = formats[0]
	}
	if slices.Contains(formats, ClaudeAI) && slices.ContainsFunc(members, func(m member) bool { return path.Base(m.name) == claudeMemories }) {
		c.note("%s holds no conversations, and is left out; to import its text, save that as Markdown.", claudeMemories)
	}
	return nil
}

// readMember returns the file's format, or "" if it has no conversations.
func (c *converter) readMember(m member) (name string, _ error) {
	file, err := m.open()
	if errors.Is(err, fs.ErrNotExist) { // an agent has cleared it away meanwhile
		return "", nil
	} else if err != nil {
		return "", memory.Invalid("file", "it cannot be opened: %v", err)
	}
	defer file.Close()
	copied, err := newSpool(false)
	if err != nil {
		return "", err
	}
	defer copied.close()
	in, _, err := unpacked(file)
	if err == nil {
		_, err = io.Copy(copied, plainText(bufio.NewReader(&meteredReader{in, &c.unpacked, c.mayUnpack})))
	}
	if errors.Is(err, zip.ErrChecksum) || errors.Is(err, zip.ErrFormat) || errors.Is(err, io.ErrUnexpectedEOF) || errors.As(err, new(flate.CorruptInputError)) {
		return "", memory.Invalid("file", "it is damaged (%v); download the zip again", err)
	} else if err != nil {
		return "", err
	}
	reader := recognizeChat(copied.text)
	if reader == nil {
		return "", nil
	}
	return reader.name, reader.read(c, copied.text)
}

// A meteredReader adds what it reads to a total, and fails once that is no longer allowed. A nil allowed takes any.
type meteredReader struct {
	r       io.Reader
	total   *uint64
	allowed func(total uint64) bool
}

func (m *meteredReader) Read(p []byte) (int, error) {
	n, err := m.r.Read(p)
	if *m.total += uint64(n); m.allowed != nil && !m.allowed(*m.total) {
		return n, errBomb
	}
	return n, err
}
