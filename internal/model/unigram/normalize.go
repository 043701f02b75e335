package unigram

import (
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

// A normalizer is that part of a tokenizer.json.
type normalizer struct {
	Type        string
	Normalizers []normalizer
	Table       []byte `json:"precompiled_charsmap"`
	Pattern     struct{ Regex string }
}

// table returns the precompiled table, if any. Other steps may only trim spaces, which splitting into words does too.
func (n normalizer) table() (table []byte, err error) {
	switch {
	case n.Type == "Replace" && n.Pattern.Regex == " {2,}", n.Type == "Strip", n.Type == "", n.Type == "Precompiled":
		return n.Table, nil
	case n.Type != "Sequence":
		return nil, fmt.Errorf("the normalizer %q is not supported", n.Type)
	}
	for _, step := range n.Normalizers {
		own, err := step.table()
		if err != nil {
			return nil, err
		}
		if own != nil {
			table = own
		}
	}
	return table, nil
}

// A charMap is SentencePiece's precompiled normalizer: a double-array trie, in the layout of
// darts-clone, whose values are the offsets of replacements. The zero value changes nothing.
type charMap struct {
	trie         []uint32
	replacements string // each ends in a zero byte
}

func parseCharMap(table []byte) (charMap, error) {
	const unitBytes = 4
	if len(table) == 0 {
		return charMap{}, nil
	}
	if len(table) < unitBytes || int64(binary.LittleEndian.Uint32(table)) > int64(len(table)-unitBytes) {
		return charMap{}, errors.New("the normalizer's table is truncated")
	}
	size, rest := binary.LittleEndian.Uint32(table), table[unitBytes:]
	m := charMap{make([]uint32, size/unitBytes), string(rest[size:])}
	_, err := binary.Decode(rest, binary.LittleEndian, m.trie)
	return m, err
}

// apply follows Hugging Face's library, which replaces a short grapheme cluster as a whole, and others rune by rune.
func (m charMap) apply(text string) string {
	const longestCluster = 5 // in bytes
	var out strings.Builder
	out.Grow(len(text))
	for text = strings.ToValidUTF8(text, " "); text != ""; {
		cluster := firstCluster(text)
		text = text[len(cluster):]
		if replacement, found := m.lookup(cluster); found && len(cluster) <= longestCluster {
			out.WriteString(replacement)
			continue
		}
		for at, r := range cluster {
			replacement, _ := m.lookup(cluster[at : at+utf8.RuneLen(r)])
			out.WriteString(replacement)
		}
	}
	return out.String()
}

func firstCluster(text string) string {
	if len(text) > 1 && text[0] != '\r' && text[0]|text[1] < utf8.RuneSelf {
		return text[:1]
	}
	cluster, _, _, _ := uniseg.FirstGraphemeClusterInString(text, -1)
	return cluster
}

// lookup returns the replacement of the shortest key that starts text, or else text.
func (m charMap) lookup(text string) (_ string, found bool) {
	const labelMask, hasLeaf, valueMask = 1<<31 | 0xff, 1 << 8, 1<<31 - 1
	offset := func(unit uint32) uint32 { return unit >> 10 << (unit & (1 << 9) >> 6) }
	node := offset(m.unit(0))
	for i := 0; i < len(text) && text[i] != 0; i++ {
		node ^= uint32(text[i])
		unit := m.unit(node)
		if unit&labelMask != uint32(text[i]) {
			break
		}
		if node ^= offset(unit); unit&hasLeaf != 0 {
			start := min(int(m.unit(node)&valueMask), len(m.replacements))
			replacement, _, _ := strings.Cut(m.replacements[start:], "\x00")
			return replacement, true
		}
	}
	return text, false
}

func (m charMap) unit(node uint32) uint32 {
	if int64(node) >= int64(len(m.trie)) {
		return 0
	}
	return m.trie[node]
}
