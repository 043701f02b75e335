package model

// Quantized reports whether a loaded model runs in int8.
func (l *Local) Quantized() bool { return l.encoder.current().network.Quantized() }
