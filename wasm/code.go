package wasm

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
)

func hash(code []byte) string { return fmt.Sprintf("%x", sha256.Sum256(code)) }

// codeOf returns the module's bytes, once they match its hash.
func (p *Pool) codeOf(ctx context.Context, m Module) ([]byte, error) {
	if code, found := p.code.Get(m.SHA256); found {
		return code, nil
	}
	code, err := m.Code(ctx)
	if err != nil {
		return nil, fmt.Errorf("read the module's code: %w", err)
	}
	switch {
	case len(code) > MaxModuleBytes:
		return nil, fmt.Errorf("the module has %d bytes, over the limit of %d MiB: build it optimized and without debug information", len(code), MaxModuleBytes>>20)
	case hash(code) != m.SHA256:
		return nil, errors.New("the module's code does not match its SHA-256: deploy it again")
	case !bytes.HasPrefix(code, []byte("\x00asm")):
		return nil, errors.New("the file is not WebAssembly: name the .wasm file that `memweir module build` writes")
	case !bytes.HasPrefix(code, []byte("\x00asm\x01\x00\x00\x00")):
		return nil, errors.New("the file is not a core WebAssembly module: build for wasip1 or wasm32-unknown-unknown, not as a component")
	}
	p.code.Add(m.SHA256, code)
	return code, nil
}
