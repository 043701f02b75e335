package vec

import (
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/memweir/memweir/internal/flat"
)

func mapped(t *testing.T, m Matrix) Matrix {
	path := filepath.Join(t.TempDir(), "matrix")
	const after = int64(42)
	if err := flat.Write(path, func(w *flat.Writer) error { m.Put(w); flat.PutValue(w, after); return nil }); err != nil {
		t.Fatal(err)
	}
	file, err := flat.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	r := file.Reader()
	m = NextMatrix(r)
	if next := flat.NextValue[int64](r); next != after {
		t.Fatalf("the value after the matrix is %d", next)
	}
	return m
}

func TestAMappedMatrixGrowsIntoTheOneBuiltWhole(t *testing.T) {
	for _, dim := range []int{3, 100} {
		rows := randomRows(rand.New(rand.NewPCG(1, 1)), sketchedRows+2*blockRows+7, dim)
		whole := Matrix{}.Append(rows)
		for _, stored := range []int{0, 5, blockRows, sketchedRows - 1, sketchedRows, sketchedRows + blockRows + 9, len(rows)} {
			m := mapped(t, Matrix{}.Append(rows[:stored])).Append(rows[stored:])
			if !reflect.DeepEqual([]any{m.dim, m.full, m.tail, m.frame, m.sketches}, []any{whole.dim, whole.full, whole.tail, whole.frame, whole.sketches}) {
				t.Fatalf("%d dimensions, %d rows in the file: the matrices differ", dim, stored)
			}
			if got, want := m.TopK(rows[1].Vector, 10, nil), whole.TopK(rows[1].Vector, 10, nil); !slices.Equal(got, want) {
				t.Errorf("%d dimensions, %d rows in the file: got %v, want %v", dim, stored, got, want)
			}
			// The allocator rounds blocks up, and the file does not.
			if ratio := float64(m.Bytes()) / float64(whole.Bytes()); ratio < 0.85 || ratio > 1.1 {
				t.Errorf("%d dimensions, %d rows in the file: Bytes is %.2f times that on the heap", dim, stored, ratio)
			}
		}
	}
}
