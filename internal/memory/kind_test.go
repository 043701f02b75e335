package memory

import (
	"reflect"
	"testing"
)

// The importer's tests take a record of each list through a store, an export, an import and a purge.
func TestEachListOfRecordsHasOneKind(t *testing.T) {
	for field := range reflect.TypeFor[Records]().Fields() {
		var records Records
		reflect.ValueOf(&records).Elem().FieldByIndex(field.Index).Set(reflect.MakeSlice(field.Type, 1, 1))
		if n := records.Len(); n != 1 {
			t.Errorf("%d kinds describe Records.%s", n, field.Name)
		}
	}
	for _, k := range kinds {
		if kindNamed(k.info().name) != k {
			t.Errorf("two kinds are named %s", k.info().name)
		}
	}
}

func TestFindingARowsKindAndListAllocatesNothing(t *testing.T) {
	const runs = 100
	d := RowDecoder{Records: Records{Vectors: make([]Vector, 0, runs+1)}}
	allocations := testing.AllocsPerRun(runs, func() {
		if err := d.Decode(Row{Kind: "vector", ID: 1, Part: "m"}); err != nil {
			t.Fatal(err)
		}
	})
	if allocations != 0 {
		t.Errorf("%v allocations for a row", allocations)
	}
}
