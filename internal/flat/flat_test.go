package flat

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestArraysComeBackAndEveryDamageIsFound(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "file")
	rapid.Check(t, func(t *rapid.T) {
		small := rapid.SliceOf(rapid.Int16()).Draw(t, "small")
		large := make([]uint64, rapid.IntRange(0, chunkBytes/4).Draw(t, "large"))
		for i := range large {
			large[i] = uint64(i) * magic
		}
		err := Write(path, func(w *Writer) error {
			Put(w, small)
			PutValue(w, span{1, 2})
			Put(w, large[:len(large)/3])
			Append(w, large[len(large)/3:])
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
		f, err := Open(path)
		if err != nil {
			t.Fatal(err)
		}
		r := f.Reader()
		if !slices.Equal(Next[int16](r), small) || NextValue[span](r) != (span{1, 2}) || !slices.Equal(Next[uint64](r), large) || Next[byte](r) != nil || !f.Intact() {
			t.Fatal("the arrays differ")
		}

		data := slices.Clone(f.data)
		at := rapid.OneOf(rapid.IntRange(0, len(data)-1), rapid.IntRange(len(data)-40, len(data)-1)).Draw(t, "at")
		truncate := rapid.Bool().Draw(t, "truncate")
		if data[at] ^= 1 << rapid.IntRange(0, 7).Draw(t, "bit"); truncate {
			data = data[:at]
		}
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Open(path); !errors.Is(err, ErrDamaged) || truncate && f.Intact() {
			t.Fatalf("opened with %v; intact: %v", err, f.Intact())
		}
	})
}

func TestAFailedWriteLeavesTheOldFileAndNoOther(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "file")
	if err := os.WriteFile(path+PartialSuffix+"123", []byte("left by a kill"), 0o600); err != nil {
		t.Fatal(err)
	}
	for i, failure := range []error{nil, os.ErrInvalid} {
		if err := Write(path, func(w *Writer) error { PutValue(w, int64(i+7)); return failure }); !errors.Is(err, failure) {
			t.Fatal(err)
		}
	}
	f, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}
	left, _ := os.ReadDir(dir)
	if got := NextValue[int64](f.Reader()); got != 7 || len(left) != 1 || f.opened.Mode().Perm() != 0o600 {
		t.Fatalf("read %d with mode %v, beside %v", got, f.opened.Mode(), left)
	}
}
